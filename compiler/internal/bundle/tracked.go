package bundle

import (
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
)

// untrackedFlag is true in an entry in which no code can call agent(). Such an entry need not follow
// a request through async code, which slows every promise in Node 20.
const untrackedFlag = "__routecUntracked"

const (
	agentModule = "@agent-bundle/runtime"
	agentFile   = link.RuntimePrefix + "request/agent.ts"
)

// linkTracked links with the flag that the project's own code calls for. Scanning every npm
// package first would slow every build, so the rare entry in which only a package asks is linked again.
func linkTracked(project *imports.Resolver, request link.Request, tracked bool) (link.Result, diag.List) {
	untracked, tune := !tracked, request.Tune
	request.Tune = func(options *api.BuildOptions) {
		tune(options)
		options.Define[untrackedFlag] = strconv.FormatBool(untracked)
	}
	linked, problems := link.Build(project, request)
	if untracked && keepsAgent(linked) {
		untracked = false
		return link.Build(project, request)
	}
	return linked, problems
}

// ownModules gives the paths of the first-party modules that some files reach, themselves included, and
// whether any of those imports agent() or useAgent().
func ownModules(project *imports.Resolver, sources []string, how imports.Options) (reached map[string]bool, tracked bool) {
	var queue []imports.Module
	for _, source := range sources {
		if m, err := project.Open(source); err == nil { // The linker reports what is wrong with any file.
			queue = append(queue, m)
		}
	}
	for reached = map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		m := queue[0]
		if m.Package != nil || reached[m.Path] {
			continue
		}
		reached[m.Path] = true
		file, _ := project.Imports(m)
		for _, found := range file.Imports {
			if found.TypeOnly {
				continue
			}
			tracked = tracked || found.Specifier == agentModule && takesAgent(project, m, found)
			if to, err := project.Resolve(m, found.Specifier, found.Options(how)); err == nil && to.Kind == imports.Resolved {
				queue = append(queue, to.Module)
			}
		}
	}
	return reached, tracked
}

func takesAgent(project *imports.Resolver, m imports.Module, found imports.Import) bool {
	src, err := project.Read(m)
	if err != nil {
		return false
	}
	declaration, _ := found.Declaration(src)
	return slices.ContainsFunc(declaration.Bindings, func(b imports.Binding) bool { return b.Name == "agent" || b.Name == "useAgent" })
}

func keepsAgent(linked link.Result) bool {
	return slices.ContainsFunc(linked.Outputs, func(file link.Output) bool {
		return slices.ContainsFunc(file.Inputs, func(m imports.Module) bool { return m.Path == agentFile })
	})
}
