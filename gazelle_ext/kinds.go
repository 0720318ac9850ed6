package gazelle_ext

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/rule"
)

const (
	bundleKind        = "agent_bundle"
	catalogKind       = "agent_catalog"
	contractKind      = "agent_contract"
	libraryKind       = "agent_library"
	nodeModulesKind   = "agent_node_modules"
	policyKind        = "agent_policy"
	projectKind       = "agent_project"
	routeKind         = "agent_route"
	routesKind        = "agent_routes"
	testKind          = "agent_test"
	typecheckKind     = "agent_typecheck"
	typecheckSrcsKind = "agent_typecheck_srcs"
)

var kinds = map[string]rule.KindInfo{
	bundleKind:        managed("config", "project", "routes", "targets", "entries", "overridden", "deps", "files", "types"),
	catalogKind:       managed("bundles"),
	contractKind:      managed("contract", "bundle"),
	libraryKind:       managed("srcs", "deps"),
	nodeModulesKind:   {NonEmptyAttrs: map[string]bool{}},
	policyKind:        managed("bundles"),
	projectKind:       managed("srcs", "deps"),
	routeKind:         managed("src", "id", "project", "entries", "deps", "files"),
	routesKind:        managed("routes", "deps"),
	testKind:          managed("src", "bundle", "deps"),
	typecheckKind:     managed("bundle"),
	typecheckSrcsKind: managed("srcs"),
}

// managed describes a kind by the attributes that Gazelle writes. A rule is
// deleted when it loses the first.
func managed(attributes ...string) rule.KindInfo {
	info := rule.KindInfo{NonEmptyAttrs: map[string]bool{attributes[0]: true}, MergeableAttrs: map[string]bool{}}
	for _, attribute := range attributes {
		info.MergeableAttrs[attribute] = true
	}
	return info
}

func (*routecLanguage) Kinds() map[string]rule.KindInfo { return kinds }

func (*routecLanguage) ApparentLoads(apparentName func(string) string) []rule.LoadInfo {
	return []rule.LoadInfo{{
		Name:    rulesPackage(apparentName) + ":defs.bzl",
		Symbols: slices.Sorted(maps.Keys(kinds)),
	}}
}

// rulesPackage is @routec//rules, under the name that the repository has given to routec.
func rulesPackage(apparentName func(string) string) string {
	return "@" + cmp.Or(apparentName("routec"), "routec") + "//rules"
}
