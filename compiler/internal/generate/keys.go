package generate

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/declare"
	"github.com/routec/routec/compiler/static"
)

func init() {
	generators = append(generators, func() []Text {
		return []Text{
			{Path: "runtime/types/config.gen.d.ts", Body: routeConfigTypes() + "\n" + rootConfigTypes()},
			{Path: "runtime/src/artifact/settings.gen.ts", Body: settingsType()},
			{Path: routesPage, Region: "route keys", Body: routeKeysTable()},
			{Path: routesPage, Region: "root keys", Body: Table(append([][]string{{"Key", "Meaning"}}, keyRows("", static.RootKeys)...)...)},
			{Path: routesPage, Region: "server keys", Body: Table(append([][]string{{"Key of a server", "Meaning"}}, keyRows("", static.ServerKeys)...)...)},
		}
	})
}

func routeConfigTypes() string {
	module := "  /** The `config` keys of every kind of route. */\n  export interface RouteConfig " + members(convention.CommonKeys, "  ") + "\n"
	var globals string
	for _, spec := range convention.Specs() {
		switch {
		case spec.ConfigType == "":
			continue
		case spec.OwnKeysOnly:
			module += fmt.Sprintf("\n  export interface %s %s\n", spec.ConfigType, members(spec.Keys, "  "))
		case spec.Keys == nil:
			module += fmt.Sprintf("\n  export type %s = RouteConfig;\n", spec.ConfigType)
		default:
			module += fmt.Sprintf("\n  export interface %s extends RouteConfig %s\n", spec.ConfigType, members(spec.Keys, "  "))
		}
		if spec.Globals == nil {
			globals += fmt.Sprintf("type %s = import('agent-bundle').%[1]s;\n", spec.ConfigType)
		}
	}
	return "declare module 'agent-bundle' {\n" + module + "}\n\n" + globals
}

func rootConfigTypes() string {
	root := declare.Shape{Form: declare.FormObject, Keys: static.RootKeys, Interface: "AgentBundleConfig"}
	return `declare module 'agent-bundle/config' {
  import type { AppConfig, CliConfig, ResourceConfig, Target, ToolConfig } from 'agent-bundle';

` + interfacesIn(root) + `  /** Types the root config. The compiler reads the argument and never runs it. */
  export function defineConfig(config: AgentBundleConfig): AgentBundleConfig;
}
`
}

// interfacesIn declares each object that has a name, the inner ones first.
func interfacesIn(shape declare.Shape) string {
	var text string
	if shape.Item != nil {
		text += interfacesIn(*shape.Item)
	}
	for _, key := range shape.Keys {
		text += interfacesIn(key.Shape)
	}
	if shape.Interface != "" {
		text += fmt.Sprintf("  export interface %s %s\n\n", shape.Interface, members(shape.Keys, "  "))
	}
	return text
}

func settingsType() string {
	var keys declare.Keys
	for _, field := range reflect.VisibleFields(reflect.TypeFor[static.Settings]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, *static.RootKeys.Named(name))
	}
	return "/** The keys of the root config that every route table carries. */\nexport interface Settings " + members(keys, "") + "\n"
}

var markdownLink = regexp.MustCompile(`\[([^\]]+)\]\([^)]+\)`)

// members writes an object's type, whose closing brace stands at indent.
func members(keys declare.Keys, indent string) string {
	text := "{\n"
	for _, key := range keys {
		if key.Doc != "" {
			text += indent + "  /** " + markdownLink.ReplaceAllString(key.Doc, "$1") + " */\n"
		}
		optional := "?"
		if key.Required {
			optional = ""
		}
		text += indent + "  " + key.Name + optional + ": " + typeOfShape(key.Shape, indent+"  ") + ";\n"
	}
	return text + indent + "}"
}

func typeOfShape(shape declare.Shape, indent string) string {
	if named := shape.Type + shape.Interface; named != "" {
		return named
	}
	switch shape.Form {
	case declare.FormFlag:
		return "boolean"
	case declare.FormMilliseconds:
		return "number"
	case declare.FormText:
		if shape.Choices != nil {
			return "'" + strings.Join(shape.Choices, "' | '") + "'"
		}
		return "string"
	case declare.FormList, declare.FormSet, declare.FormSome:
		item := typeOfShape(*shape.Item, indent)
		if strings.Contains(item, " | ") {
			item = "(" + item + ")"
		}
		return "readonly " + item + "[]"
	case declare.FormRecord:
		return "Readonly<Record<string, " + typeOfShape(*shape.Item, indent) + ">>"
	case declare.FormObject:
		return members(shape.Keys, indent)
	}
	return "unknown"
}

// keyRows documents each key, and for one that only groups others, those.
func keyRows(prefix string, keys declare.Keys) [][]string {
	var rows [][]string
	for _, key := range keys {
		if key.Doc == "" {
			rows = append(rows, keyRows(prefix+key.Name+".", key.Shape.Keys)...)
		} else {
			rows = append(rows, []string{"`" + prefix + key.Name + "`", key.Doc})
		}
	}
	return rows
}

// routeKeysTable has one row for a key that several kinds share.
func routeKeysTable() string {
	rows := [][]string{{"Key", "Meaning", "Of"}}
	add := func(owner string, keys declare.Keys) {
		for _, row := range keyRows("", keys) {
			if i := slices.IndexFunc(rows, func(other []string) bool { return slices.Equal(other[:2], row) }); i >= 0 {
				rows[i][2] += ", " + owner
			} else {
				rows = append(rows, append(row, owner))
			}
		}
	}
	add("every module", convention.CommonKeys)
	for _, spec := range convention.Specs() {
		add("`"+spec.Prefix+":`", spec.Keys)
	}
	return Table(rows...)
}
