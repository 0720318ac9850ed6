package imports

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/footprint"
)

// A Resolver reads modules and resolves their imports in one file system. It is
// safe for concurrent use. It remembers everything it has seen, so make a new
// one when files change.
type Resolver struct {
	*knowledge
	fsys fs.FS // files, through the log if there is one

	// See record.go.
	log, packagesLog *footprint.Log
	inPackage        bool
}

// knowledge is what a Resolver shares with those that are made from it.
type knowledge struct {
	files   fs.FS
	disk    *footprint.Disk // nil unless it records
	project string
	root    string // project, with symbolic links followed

	entries     Memo[string, entry]
	contents    Memo[string, []byte]
	scans       Memo[string, scanned]
	modules     Memo[string, Module]
	manifests   Memo[string, *manifest]
	scopes      Memo[string, *manifest]
	packages    Memo[string, *Package]
	tsconfigs   Memo[string, *tsconfig]
	workspaces  Memo[string, *workspace]
	resolutions Memo[question, Resolution]
	digests     Memo[string, string]
	renamed     Memo[struct{}, []string]
}

type scanned struct {
	file     File
	problems diag.List
}

// A Module is a file that can be imported. The zero Module, as an importer,
// stands for a file in the project's own directory.
type Module struct {
	// Path is the same on every machine: relative to the project (it may start
	// with ../), or npm/<name>@<version>/….
	Path string
	// File is the path in the Resolver's file system, with links followed.
	File string
	// Package is nil for first-party code, which includes workspace packages.
	Package *Package
	// ESM is set when Node would load the file as an ES module, because of its
	// extension or the type in its package.json.
	ESM bool
	// NoSideEffects is set when its package.json lets a bundler drop it unused.
	NoSideEffects bool
}

// NewResolver returns a Resolver for the project in directory project of fsys.
// Symbolic links are read through fs.ReadLinkFS, and an absolute one starts at
// the root of fsys.
func NewResolver(fsys fs.FS, project string) *Resolver {
	return newResolver(&knowledge{files: fsys, project: path.Clean(project)}, fsys)
}

func newResolver(known *knowledge, fsys fs.FS) *Resolver {
	r := &Resolver{knowledge: known, fsys: fsys}
	r.root = r.project
	if found, _ := r.stat(r.project); found.dir {
		r.root = found.real
	}
	return r
}

// FS returns the file system and the project's directory in it.
func (r *Resolver) FS() (fsys fs.FS, project string) {
	return r.fsys, r.project
}

// Open returns the module at exactly this path. When there is none, the error
// is fs.ErrNotExist.
func (r *Resolver) Open(projectRelative string) (Module, error) {
	name := path.Join(r.root, projectRelative)
	found, err := r.stat(name)
	if err != nil {
		return Module{}, err
	}
	if !found.isFile() {
		missing := errorf(CodeUnresolved, "%s does not exist", projectRelative).hint("create the file, or correct the path")
		missing.Wanted = name
		return Module{}, missing
	}
	return r.module(found.real)
}

// Read returns a module's contents, which the caller must not change. Code,
// JSON, CSS, Markdown and plain text come as UTF-8 with LF line ends and no
// byte-order mark; other assets come untouched.
func (r *Resolver) Read(m Module) ([]byte, error) {
	return r.contents.Get(r.about(m.Package), m.File, func(r *Resolver) ([]byte, error) {
		switch ext := path.Ext(m.File); {
		case IsCode(m.File) && m.Package == nil:
			return r.readText(m.File, MaxSourceSize)
		case IsCode(m.File), ext == ".json", ext == ".css", ext == ".md", ext == ".txt":
			return r.readText(m.File, MaxFileSize)
		}
		return r.readBytes(m.File, MaxFileSize)
	})
}

// A PendingFS has files whose contents cannot be known yet, as Gazelle's has the outputs of rules.
type PendingFS interface {
	Pending(name string) bool
}

// Pending reports whether a module is such a file.
func (r *Resolver) Pending(m Module) bool {
	fsys, ok := r.files.(PendingFS)
	return ok && fsys.Pending(m.File)
}

// Imports is Scan for a module.
func (r *Resolver) Imports(m Module) (File, diag.List) {
	if !IsCode(m.File) && path.Ext(m.File) != ".css" {
		return File{}, nil
	}
	result, _ := r.scans.Get(r.about(m.Package), m.File, func(r *Resolver) (scanned, error) {
		src, err := r.Read(m)
		if err != nil {
			return scanned{problems: diag.List{Diagnose(err, diag.InFile(m.Path))}}, nil
		}
		file, problems := Scan(m.Path, src)
		return scanned{file, problems}, nil
	})
	return result.file, result.problems
}

func (r *Resolver) module(file string) (Module, error) {
	return r.modules.Get(r, file, func(r *Resolver) (Module, error) {
		m := Module{File: file, Path: r.display(file)}
		if dir := r.packageDir(file); dir != "" {
			pkg, err := r.packageAt(dir)
			if err != nil {
				return Module{}, err
			}
			m.Package = pkg
			m.Path = "npm/" + pkg.Name + "@" + pkg.Version + file[len(dir):]
		}
		scope, err := r.scope(path.Dir(file))
		if err != nil {
			return Module{}, err
		}
		switch path.Ext(file) {
		case ".mjs", ".mts":
			m.ESM = true
		case ".js", ".jsx", ".ts", ".tsx":
			m.ESM = scope != nil && scope.fields.text("type") == "module"
		}
		m.NoSideEffects = scope != nil && scope.sideEffectFree(file)
		return m, nil
	})
}

// packageDir returns the directory of the installed package that holds file,
// or "" for a first-party file.
func (r *Resolver) packageDir(file string) string {
	const marker = "node_modules/"
	start := 0
	if i := strings.LastIndex(file, marker); i == 0 || i > 0 && file[i-1] == '/' {
		start = i + len(marker)
	}
	for _, modules := range r.renamed.Value(r, struct{}{}, (*Resolver).renamedModules) {
		if strings.HasPrefix(file, modules) {
			start = max(start, len(modules))
		}
	}
	if start == 0 {
		return ""
	}
	name, subpath := SplitPackage(file[start:])
	dir := file[:start+len(name)]
	if subpath == "." || dir == r.root {
		return ""
	}
	return dir
}

// renamedModules gives the target of each node_modules, in or above the project, that links to a folder of another
// name. Each ends in a slash.
func (r *Resolver) renamedModules() (targets []string) {
	for at := range ancestors(r.root) {
		found, _ := r.stat(path.Join(at, "node_modules"))
		// A link to a folder that holds the project itself, such as packages/, leads to first-party code.
		if found.dir && path.Base(found.real) != "node_modules" && !strings.HasPrefix(r.root+"/", found.real+"/") {
			targets = append(targets, found.real+"/")
		}
	}
	return targets
}

// directory returns where a module's imports start from.
func (r *Resolver) directory(m Module) string {
	if m.File == "" {
		return r.root
	}
	return path.Dir(m.File)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist)
}
