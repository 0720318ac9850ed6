package link

import (
	"bytes"
	"reflect"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/routec/routec/compiler/imports"
)

// A Memory keeps esbuild's parse of each module from one build of an entry to
// the next. Every import is still resolved and read, and a parse is reused only
// for the same text, so the output is the same as without it. It serves one
// build at a time, and keeps the first's Tune plugins. Close it.
type Memory struct {
	context api.BuildContext
	options api.BuildOptions // without plugins
	current *build
	// plain holds the text of each npm module that has no computed import, by file.
	plain sync.Map
}

// Close frees what it holds.
func (m *Memory) Close() {
	if m.context != nil {
		m.context.Dispose()
		m.context = nil
	}
}

// expanded is expandPatterns, without scanning again an npm module in which it found nothing.
func (b *build) expanded(m imports.Module, src []byte) []byte {
	if b.Memory == nil || m.Package == nil {
		return b.expandPatterns(m, src)
	}
	if known, found := b.Memory.plain.Load(m.File); found && bytes.Equal(known.([]byte), src) {
		return src
	}
	expanded := b.expandPatterns(m, src)
	if len(expanded) == len(src) {
		b.Memory.plain.Store(m.File, src)
	}
	return expanded
}

func (b *build) run() api.BuildResult {
	options, m := b.options(), b.Memory
	if m == nil {
		return api.Build(withResolver(options, &b))
	}
	m.current = b
	plain := options
	plain.Plugins = nil
	if m.context == nil || !reflect.DeepEqual(plain, m.options) {
		m.Close()
		context, failure := api.Context(withResolver(options, &m.current))
		if failure != nil {
			return api.BuildResult{Errors: failure.Errors}
		}
		m.context, m.options = context, plain
	}
	return m.context.Rebuild()
}

// withResolver has esbuild put its questions to whichever build is current.
func withResolver(options api.BuildOptions, current **build) api.BuildOptions {
	options.Plugins = append(options.Plugins, api.Plugin{Name: "routec", Setup: func(plugin api.PluginBuild) {
		plugin.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return (*current).resolve(args)
		})
		plugin.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			return (*current).load(args)
		})
	}})
	return options
}
