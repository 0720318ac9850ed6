package graph

import (
	"cmp"
	"path"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/output"
)

const codeServerFiles diag.Code = "server-files"

func (b *builder) addServers() {
	b.graph.Servers = []Server{}
	for _, found := range b.Tree.Servers {
		declared := b.Config.Servers[found.Name]
		server := Server{
			ID: found.Name, Mode: found.Mode, Command: declared.Command, Args: declared.Args, Env: declared.Env,
			RequiredEnv: declared.RequiredEnv, URL: declared.URL, BearerTokenEnv: declared.BearerTokenEnv,
		}
		server.Targets = slices.DeleteFunc(slices.Clone(b.graph.Targets), func(target string) bool {
			return declared.Targets != nil && !slices.Contains(declared.Targets, target)
		})
		if err := b.addFiles(&server, declared.Files); err != nil {
			at := cmp.Or(b.Config.Spans["mcp.servers."+found.Name+".files"], diag.InFile(convention.ConfigFile))
			b.report(diag.Errorf(codeServerFiles, at, "cannot ship the files of the server %q: %v", found.Name, err).
				WithHint("list files, folders or globs from the project's directory, and make them before the build"))
		}
		b.graph.Servers = append(b.graph.Servers, server)
	}
}

func (b *builder) addFiles(server *Server, patterns []string) (err error) {
	if len(patterns) == 0 {
		return nil
	}
	fsys, project := b.Project.FS()
	if server.Files, err = convention.PrebuiltFiles(fsys, project, patterns); err != nil {
		return err
	}
	var materials output.Materials
	var parts [][]byte
	for _, name := range server.Files {
		file, err := b.readFile(name)
		if err != nil {
			return err
		}
		sum := digest.Bytes(file.Data)
		parts = append(parts, []byte(name), []byte(sum))
		materials.Sources = append(materials.Sources, output.Digest{Path: name, SHA256: sum})
	}
	server.ContentHash = digest.Content(parts...)
	b.materials = append(b.materials, materials)
	return nil
}

func (b *builder) readFile(name string) (output.File, error) {
	fsys, project := b.Project.FS()
	return output.ReadFile(fsys, path.Join(project, name))
}

// Server finds a server by name, or gives nil.
func (g *Graph) Server(name string) *Server {
	index := slices.IndexFunc(g.Servers, func(s Server) bool { return s.ID == name })
	if index < 0 {
		return nil
	}
	return &g.Servers[index]
}

// SharedServer is the server whose process also runs event routes, if there is one.
func (g *Graph) SharedServer() string {
	var tree convention.Tree
	for _, server := range g.Servers {
		tree.Servers = append(tree.Servers, convention.Server{Name: server.ID, Mode: server.Mode})
	}
	return tree.SharedServer()
}
