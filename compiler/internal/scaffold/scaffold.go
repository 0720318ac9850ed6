// Package scaffold writes a new project.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/output"
)

// The files end in .tmpl so that Gazelle and the linters do not take them for a project.
//
//go:embed all:common all:basic all:service all:bazel
var templates embed.FS

// Template is a kind of project to start.
type Template struct {
	// Name is also the folder of its files.
	Name string
	// SampleCall is the arguments of a `routec call` that works in a new project.
	SampleCall string
}

// Templates lists every template, the default first.
var Templates = []Template{
	{Name: "basic", SampleCall: `main/count '{"text": "one two three"}'`},
	{Name: "service", SampleCall: `main/notes_add '{"text": "Buy tea."}'`},
}

// FindTemplate gives the template of that name.
func FindTemplate(name string) (Template, error) {
	var names []string
	for _, known := range Templates {
		if known.Name == name {
			return known, nil
		}
		names = append(names, known.Name)
	}
	return Template{}, fmt.Errorf("there is no template %q: choose %s", name, strings.Join(names, " or "))
}

// Project is what differs between new projects.
type Project struct {
	Name     string
	Template Template
	// Bazel, if set, adds a Bazel module that takes routec from there.
	Bazel *Source
}

// DefaultTarget is the target that the root config starts with.
func (Project) DefaultTarget() string {
	return hosts.Default
}

// OtherTargets lists the rest for a comment there: 'a', 'b' or 'c'.
func (Project) OtherTargets() string {
	names := hosts.Names()[1:]
	last := len(names) - 1
	return "'" + strings.Join(names[:last], "', '") + "' or '" + names[last] + "'"
}

// maxName leaves room for a server's and a tool's name within every host's limit.
const maxName = 30

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// NameFor makes a plugin's name from its directory's.
func NameFor(dir string) string {
	absolute, _ := filepath.Abs(dir) // On failure the name is the fallback.
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), maxName)], "-"), "tools")
}

// Files gives the project's files.
func (p Project) Files() (output.Tree, error) {
	files := output.Tree{}
	wanted := map[string]bool{"common": true, p.Template.Name: true, "bazel": p.Bazel != nil}
	err := fs.WalkDir(templates, ".", func(name string, entry fs.DirEntry, err error) error {
		part, inPart, _ := strings.Cut(name, "/")
		if err != nil || entry.IsDir() || !wanted[part] {
			return err
		}
		parsed, err := template.New(entry.Name()).Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(templates, name)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		err = parsed.Execute(&text, p)
		files[strings.TrimSuffix(inPart, ".tmpl")] = output.File{Data: text.Bytes()}
		return err
	})
	return files, err
}

// Write adds the files that dir lacks, and gives their paths. If any is there with other contents, it writes nothing.
func Write(dir string, files output.Tree) ([]string, error) {
	missing := output.Tree{}
	var taken []string
	for _, name := range files.Paths() {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			missing[name] = files[name]
		} else if err != nil {
			return nil, err
		} else if data, _ := os.ReadFile(path); !bytes.Equal(data, files[name].Data) {
			taken = append(taken, name)
		}
	}
	if len(taken) > 0 {
		return nil, fmt.Errorf("%s already has %s, so nothing was written: choose a new directory", dir, strings.Join(taken, ", "))
	}
	return missing.Paths(), missing.Write(dir)
}
