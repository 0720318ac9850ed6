package imports

import (
	"io/fs"
	"path"
	"strings"

	"github.com/routec/routec/compiler/diag"
)

// First-party code prefers TypeScript, as tsc does. A package's sources, when
// it ships them, must not shadow what it compiled.
var (
	sourceExtensions      = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"}
	packageExtensions     = []string{".js", ".json", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".node"}
	declarationExtensions = []string{".d.ts", ".d.mts", ".d.cts"}

	sourcesOf      = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx"}, ".mjs": {".mts"}, ".cjs": {".cts"}}
	declarationsOf = map[string][]string{".js": {".d.ts"}, ".jsx": {".d.ts"}, ".mjs": {".d.mts"}, ".cjs": {".d.cts"}}
)

// Each probe returns the real path of a file, or "" when there is none.

func (s *search) firstFile(stem string, extensions ...string) (string, error) {
	for _, extension := range extensions {
		found, err := s.stat(stem + extension)
		if err != nil {
			return "", err
		}
		if found.isFile() && (s.declarations || !IsDeclaration(found.real)) {
			s.linked = s.linked || found.real != stem+extension
			return found.real, nil
		}
	}
	return "", nil
}

func firstOf(probe func(string) (string, error), names ...string) (string, error) {
	for _, name := range names {
		if file, err := probe(name); file != "" || err != nil {
			return file, err
		}
	}
	return "", nil
}

// asExact finds the file called name, or the source that compiles to it.
func (s *search) asExact(name string) (string, error) {
	ext := path.Ext(name)
	order := make([]string, 0, 4)
	if s.packageDir(name) == "" {
		order = append(append(order, sourcesOf[ext]...), ext)
	} else {
		order = append(append(order, ext), sourcesOf[ext]...)
	}
	if s.declarations {
		order = append(order, declarationsOf[ext]...)
	}
	return s.firstFile(strings.TrimSuffix(name, ext), order...)
}

func (s *search) asFile(name string) (string, error) {
	if s.CSS {
		return s.firstFile(name, "", ".css")
	}
	if s.asNode && s.packageDir(name+"/.") != "" {
		return s.firstFile(name, "", ".js", ".json", ".node")
	}
	// A script called build must not hide build.ts, so a name with no extension is tried as it is only after the
	// extensions.
	if path.Ext(name) != "" {
		if file, err := s.asExact(name); file != "" || err != nil {
			return file, err
		}
	}
	extensions := sourceExtensions
	if s.packageDir(name) != "" {
		extensions = packageExtensions
	}
	if file, err := s.firstFile(name, extensions...); file != "" || err != nil {
		return file, err
	}
	if s.declarations {
		return s.firstFile(name, declarationExtensions...)
	}
	return s.firstFile(name, "")
}

func (s *search) asFileOrDirectory(name string) (string, error) {
	if file, err := s.asFile(name); file != "" || err != nil {
		return file, err
	}
	return s.asDirectory(name)
}

func (s *search) asDirectory(name string) (string, error) {
	found, err := s.stat(name)
	if !found.dir {
		return "", err
	}
	s.linked = s.linked || found.real != name
	m, err := s.manifest(found.real)
	if err != nil {
		return "", err
	}
	if m != nil {
		if file, err := s.mainFile(m); file != "" || err != nil {
			s.consulted(m.file())
			return file, err
		}
	}
	return s.asIndex(found.real)
}

func (s *search) asIndex(dir string) (string, error) {
	name := path.Join(dir, "index")
	if s.asNode && s.packageDir(name) != "" {
		return s.firstFile(name, ".js", ".json", ".node")
	}
	return s.asFile(name)
}

func (s *search) mainFile(m *manifest) (string, error) {
	for _, key := range s.mainFields() {
		main := m.fields.text(key)
		if main == "" {
			continue
		}
		name := path.Join(m.dir, main)
		probe := s.asFile
		// To an import, main is a URL, and one that names a folder takes no extension.
		if s.asNode && (!s.Require || s.redirected) && s.packageDir(name+"/.") != "" && (main == "." || strings.HasSuffix(main, "/")) {
			probe = s.asIndex
		}
		file, err := probe(name)
		if file == "" && err == nil {
			file, err = s.asIndex(name)
		}
		if file == "" && err == nil {
			file, err = s.sourceOf(m, name)
		}
		// If main names no file, Node tries the index next, and no other field.
		if file != "" || err != nil || s.asNode && s.packageDir(name) != "" {
			return file, err
		}
	}
	return "", nil
}

func (s *search) mainFields() []string {
	switch {
	case s.declarations:
		return []string{"types", "typings", "main"}
	case s.CSS:
		return []string{"style", "main"}
	case s.Browser && s.Require:
		return []string{"browser", "main", "module"}
	case s.Browser:
		return []string{"browser", "module", "main"}
	}
	return []string{"main", "module"}
}

// consulted records a first-party file that the answer depends on.
func (s *search) consulted(file string) {
	if s.packageDir(file) == "" {
		s.via = append(s.via, file)
	}
}

func (s *search) missingFile(name string) *Error {
	e := errorf(CodeUnresolved, "cannot resolve %q: there is no file at %s", s.specifier, s.display(name))
	e.Wanted = name
	if i := strings.IndexAny(name, "?#"); i > 0 && s.exists(name[:i]) {
		return e.hint("remove %q: a bundle holds each module once, and `with { type: 'text' }` gives a file's text", name[i:])
	}
	entries, _ := fs.ReadDir(s.fsys, path.Dir(name))
	stems := make([]string, len(entries))
	files := make(map[string]string, len(entries))
	for i, entry := range entries {
		stems[i] = stem(entry.Name())
		files[stems[i]] = entry.Name()
	}
	if nearest, ok := diag.Nearest(stem(path.Base(name)), stems); ok {
		return e.hint("did you mean %s?", s.display(path.Join(path.Dir(name), files[nearest])))
	}
	return e.hint("correct the path, or create the file")
}

func stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}
