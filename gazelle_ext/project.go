package gazelle_ext

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/parallel"
	"github.com/routec/routec/compiler/static"
)

const codeConfigUnread diag.Code = "config-needs-install"

// A project is a directory with a root config.
type project struct {
	dir       string
	reader    *static.Reader
	config    *static.Config // nil when it has errors
	tree      convention.Tree
	routes    []*route
	tests     []string
	typecheck *typecheck // nil without one
	problems  diag.List

	bundle      *target
	directories []*target // its agent_routes
}

// A route is one of a project's routes.
type route struct {
	convention.Route
	project *project
	module  *module
	// values is its config with the defaults, as far as that decides attributes.
	values   map[string]any
	unread   []static.Unread
	problems diag.List
	target   *target
}

func (p *survey) readProjects(searched []*directory) {
	for _, d := range searched {
		if contains(d.files, convention.ConfigFile) {
			p.projects = append(p.projects, &project{dir: d.path})
		}
	}
	parallel.Each(p.projects, func(_ int, project *project) { p.readProject(project) })
	for _, project := range p.projects {
		for _, route := range project.routes {
			if route.Kind.Spec().Form == convention.Folder {
				p.skills[path.Dir(route.file())] = true
			}
		}
	}
	for _, project := range p.projects {
		if !canBePackage(project.dir) {
			project.report(needsPackage(convention.ConfigFile))
		} else if p.home(project.dir).path != project.dir {
			project.report(diag.Errorf(codeNoTarget, diag.InFile(convention.ConfigFile), "a project needs its own BUILD file, and Gazelle may not create one here").
				WithHint("add an empty BUILD.bazel beside it"))
		}
		// With its routes in doubt, a project's rules stay as they are.
		if project.problems.HasErrors() {
			project.config, project.routes, project.tests, project.typecheck = nil, nil, nil, nil
		}
		p.partial = p.partial || project.config == nil
		p.checksTypes = p.checksTypes || project.typecheck != nil
	}
}

func (p *survey) readProject(project *project) {
	project.reader = static.NewReader(imports.NewResolver(p.repo, project.dir))
	config, problems := project.reader.RootConfig()
	project.report(problems...)
	if config != nil {
		project.report(unreadLayout(config)...)
	}
	if project.problems.HasErrors() || config == nil {
		return
	}
	files, problems := convention.Walk(p.repo, project.dir, config.Routes.Layout)
	project.report(problems...)
	files = slices.DeleteFunc(files, func(file string) bool { return !p.repo.lists(path.Join(project.dir, file)) })
	p.repo.visit(project.dir, func(d *directory) bool {
		if d.path != project.dir && contains(d.files, convention.ConfigFile) {
			return false
		}
		for _, name := range d.generated {
			files = append(files, relative(project.dir, path.Join(d.path, name)))
		}
		for _, name := range d.files {
			if convention.IsTest(name) {
				project.tests = append(project.tests, path.Join(d.path, name))
			}
		}
		return true
	})
	project.tests = p.runnable(project, project.tests)
	project.config = config
	project.tree, problems = convention.Discover(files, config.Routes.Layout)
	project.report(config.Unaccepted(project.tree.Routes, problems)...)
	for _, found := range project.tree.Routes {
		project.routes = append(project.routes, &route{Route: found, project: project})
	}
	project.typecheck = p.readTypecheck(project)
}

// runnable keeps the tests that `routec test` would run, and so no copy in dist or in what git ignores.
func (p *survey) runnable(project *project, tests []string) []string {
	if len(tests) == 0 {
		return nil
	}
	found, problems := convention.TestFiles(p.repo, project.dir)
	project.report(problems...)
	slices.Sort(found)
	return slices.DeleteFunc(tests, func(test string) bool { return !contains(found, relative(project.dir, test)) })
}

// report records problems whose paths are relative to the project.
func (project *project) report(problems ...diag.Diagnostic) {
	for _, d := range problems {
		d.File = project.locate(d.File)
		d.Notes = slices.Clone(d.Notes)
		for i := range d.Notes {
			d.Notes[i].File = project.locate(d.Notes[i].File)
		}
		project.problems = append(project.problems, d)
	}
}

func (project *project) locate(file string) string {
	if file == "" || strings.HasPrefix(file, "npm/") {
		return file
	}
	return path.Join(project.dir, file)
}

func (r *route) file() string { return path.Join(r.project.dir, r.Source) }

// readRouteConfigs reads the configs that decide an attribute. Mistakes in them
// are left for the build to report: they do not keep a target from being written.
func (p *survey) readRouteConfigs() {
	for _, project := range p.projects {
		parallel.Each(project.routes, func(_ int, r *route) {
			var own static.RouteConfig
			if r.configMatters() {
				own, r.problems = project.reader.RouteConfig(r.Route)
			}
			r.unread = own.Unread
			r.values = convention.WithDefaults(r.Kind, project.config.Routes.Defaults, own.Values)
		})
		for _, r := range project.routes {
			for _, d := range r.problems {
				if d.Code == imports.CodeMissingPackage {
					project.report(diag.Warnf(codeConfigUnread, d.Span, "the config of %s comes from a package that is not installed, so its entries may be wrong", r.ID).
						WithHint("install the project's packages, then run Gazelle again"))
				}
			}
		}
	}
}

// configMatters reports whether a route's config may decide one of its attributes. It spares most tools a
// parse: where only `cli` does, that key must be written somewhere in what the route imports.
func (r *route) configMatters() bool {
	deciding := r.decidingKeys()
	if len(deciding) == 1 && deciding[0].Name == "cli" {
		return r.module.traits&mentionsCLI != 0 || r.module.traits&(importsPackage|runsGenerated) != 0 && r.module.mayExportConfig
	}
	return len(deciding) > 0
}

func hasWord(src []byte, word string) bool {
	for {
		_, rest, found := bytes.Cut(src, []byte(word))
		if !found || len(rest) == 0 || rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z' {
			return found
		}
		src = rest
	}
}
