package gazelle_ext

import (
	"path"
	"runtime/debug"
	"slices"

	"github.com/bazel-contrib/bazel-gazelle/v2/label"
	"github.com/bazel-contrib/bazel-gazelle/v2/rule"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
)

const (
	codeNoTarget     diag.Code = "no-target"
	codeStaleBundle  diag.Code = "stale-bundle"
	codeInvalidLabel diag.Code = "invalid-label"
)

const surveyGCPercent = 400

// A survey is every target that the repository's projects need.
type survey struct {
	repo     *repository
	resolver *imports.Resolver
	projects []*project
	// partial is set when some project is left out, so that a rule which the
	// survey does not hold may be in use all the same.
	partial  bool
	skills   map[string]bool // the folders of skills
	modules  map[string]*module
	packages map[string]*bazelPackage
	settings map[string][]*target // by directory
	plain    map[string]*target   // by file
	catalogs []*target            // and policies
	// held are the old rules that an error keeps from being deleted.
	held         map[*oldRule]bool
	checksTypes  bool // whether any project has a type check
	declarations imports.Memo[[2]string, string]
}

// A bazelPackage is the part of the survey that goes into one BUILD file.
type bazelPackage struct {
	*directory
	targets  []*target
	names    map[string]bool
	singles  map[string]*target // by kind
	problems diag.List
}

// A target is one rule to write, or one that people maintain.
type target struct {
	pkg        *bazelPackage
	kind, name string
	// source is the file that it is named after, relative to the repository.
	source string
	// attributes holds strings, targets and lists of either.
	attributes map[string]any
	deps       []*target
	// labels are dependencies outside the survey: npm packages and overrides.
	labels []label.Label
	// macros are the agent_node_modules that define its npm labels.
	macros []*target
	// retained are the lists that lose no item.
	retained []string
	written  *rule.Rule // what Gazelle was given
}

func makeSurvey(repo *repository, requested []string) *survey {
	// Most of what a survey allocates is in use until it ends, so collecting as often as usual would free little.
	defer debug.SetGCPercent(debug.SetGCPercent(surveyGCPercent))
	p := &survey{
		repo: repo, resolver: imports.NewResolver(repo, "."),
		skills: map[string]bool{}, modules: map[string]*module{}, packages: map[string]*bazelPackage{},
		settings: map[string][]*target{}, plain: map[string]*target{}, held: map[*oldRule]bool{},
	}
	searched := p.search(requested)
	p.readProjects(searched)
	p.followImports(searched)
	p.readRouteConfigs()
	p.addTargets()
	p.addExternal()
	p.addCatalogs(searched)
	p.nameTargets()
	p.dropIndirect()
	for _, project := range p.projects {
		if project.config != nil {
			project.leaveUnread()
		}
	}
	p.holdRules()
	p.resolver = nil // Gazelle's own work is still to come, and need not keep every source in memory
	return p
}

// search lists the directories to look for projects in: all of them or, with
// lazy indexing, those above and below the ones that Gazelle was asked about.
func (p *survey) search(requested []string) []*directory {
	if !p.repo.config.IndexLazy || len(requested) == 0 || slices.Contains(requested, ".") {
		requested = []string{"."}
	} else {
		p.partial = true
	}
	var found []*directory
	p.repo.visit(".", func(d *directory) bool {
		wanted := slices.ContainsFunc(requested, func(dir string) bool { return within(dir, d.path) || within(d.path, dir) })
		if wanted {
			found = append(found, d)
		}
		return wanted
	})
	return found
}

// home returns the package whose BUILD file lists the files of dir. A BUILD file
// inside a skill would ship with it, so none is written there.
func (p *survey) home(dir string) *bazelPackage {
	d := p.repo.directory(dir)
	if dir != "." && d.build == nil && (d.updateOnly || p.inSkill(dir) || d.holdsOnlyOutputs() || !canBePackage(dir)) {
		return p.home(path.Dir(dir))
	}
	return p.bazelPackage(d)
}

func (d *directory) holdsOnlyOutputs() bool {
	return len(d.files) == 0 && len(d.subdirs) == 0
}

func (p *survey) inSkill(dir string) bool {
	return len(p.skills) > 0 && dir != "." && (p.skills[dir] || p.inSkill(path.Dir(dir)))
}

func (p *survey) bazelPackage(d *directory) *bazelPackage {
	pkg := p.packages[d.path]
	if pkg == nil {
		pkg = &bazelPackage{directory: d, singles: map[string]*target{}, names: map[string]bool{}}
		p.packages[d.path] = pkg
	}
	return pkg
}

func (pkg *bazelPackage) add(kind, source string) *target {
	t := &target{pkg: pkg, kind: kind, source: source, attributes: map[string]any{}}
	pkg.targets = append(pkg.targets, t)
	return t
}

// single returns the package's one target of a kind.
func (pkg *bazelPackage) single(kind string) *target {
	if pkg.singles[kind] == nil {
		pkg.singles[kind] = pkg.add(kind, "")
	}
	return pkg.singles[kind]
}

func (pkg *bazelPackage) report(problems ...diag.Diagnostic) {
	pkg.problems = append(pkg.problems, problems...)
}

// file spells one of the package's files for an attribute, or gives "" if no label can.
func (pkg *bazelPackage) file(name string) string {
	local := relative(pkg.path, name)
	if !isNameable(name) {
		pkg.report(diag.Errorf(codeInvalidLabel, diag.InFile(name), "Bazel cannot name a file with a colon, a backslash or a control character in its path").
			WithHint("rename it"))
		return ""
	}
	if local[0] == '@' {
		return ":" + local
	}
	return local
}

// problemsIn returns the problems that concern the directories being updated: those in their sources, and
// those that come of leaving other directories out.
func (p *survey) problemsIn(updated map[string]bool, whole bool) (problems, leftOut diag.List) {
	for dir := range updated {
		if pkg := p.packages[dir]; pkg != nil {
			problems = append(problems, pkg.problems...)
			problems = append(problems, pkg.badDirectives...)
			leftOut = append(leftOut, pkg.absentTargets(updated)...)
		}
	}
	for _, project := range p.projects {
		for dir := range updated {
			if within(project.dir, dir) || p.home(project.dir).path == dir {
				problems = append(problems, project.problems...)
				leftOut = append(leftOut, project.unlistedRoutes(updated)...)
				break
			}
		}
	}
	for _, t := range p.catalogs {
		problems = append(problems, p.unlistedBundles(t, updated, whole)...)
	}
	return problems, leftOut
}

// absentTargets finds references to targets that this run would not create.
func (pkg *bazelPackage) absentTargets(updated map[string]bool) diag.List {
	var problems diag.List
	for _, t := range pkg.targets {
		for _, needed := range t.references() {
			if updated[needed.pkg.path] || needed.pkg.rules().has(needed.name) {
				continue
			}
			at := t.source
			if at == "" {
				at = path.Join(pkg.path, pkg.config.DefaultBuildFileName())
			}
			problems = append(problems, diag.Errorf(codeNoTarget, diag.InFile(at), "this needs %s, which does not exist yet", needed.label()).
				WithHint("run Gazelle on %s too, or on the whole repository; where gazelle:ignore applies, write the %s by hand", needed.pkg.path, needed.kind))
		}
	}
	return problems
}

// unlistedRoutes warns when a run adds a directory of routes but not to the bundle.
func (project *project) unlistedRoutes(updated map[string]bool) diag.List {
	if project.bundle == nil || updated[project.dir] {
		return nil
	}
	var listed []string
	for _, old := range project.bundle.pkg.rules().ours {
		listed = append(listed, old.AttrStrings("routes")...)
	}
	var problems diag.List
	for _, routes := range project.directories {
		if updated[routes.pkg.path] && !slices.Contains(listed, routes.label().String()) {
			problems = append(problems, diag.Warnf(codeStaleBundle, diag.InFile(path.Join(project.dir, convention.ConfigFile)),
				"the bundle does not list %s yet", routes.label()).WithHint("run Gazelle on %s too", project.dir))
		}
	}
	return problems
}
