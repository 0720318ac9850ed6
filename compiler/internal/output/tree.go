// Package output holds what stages produce: files in memory, and the materials they were made from.
package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/parallel"
)

// File is one output.
type File struct {
	Data       []byte
	Executable bool
}

// Tree maps slash-separated relative paths to files.
type Tree map[string]File

// Paths lists the tree's files in order.
func (t Tree) Paths() []string {
	return slices.Sorted(maps.Keys(t))
}

// Digests gives the SHA-256 of each file, by path.
func (t Tree) Digests() map[string]string {
	sums := make(map[string]string, len(t))
	for name, file := range t {
		sums[name] = digest.Bytes(file.Data)
	}
	return sums
}

// Add puts every file of other under dir.
func (t Tree) Add(dir string, other Tree) {
	for name, file := range other {
		t[path.Join(dir, name)] = file
	}
}

// Under gives the files under dir, by their paths from it.
func (t Tree) Under(dir string) Tree {
	files := Tree{}
	for name, file := range t {
		if inside, is := strings.CutPrefix(name, dir+"/"); is {
			files[inside] = file
		}
	}
	return files
}

// Write creates the tree's files under dir.
func (t Tree) Write(dir string) error {
	made := map[string]bool{}
	names := t.Paths()
	for _, name := range names {
		if !fs.ValidPath(name) {
			return fmt.Errorf("the output path %q leads outside its directory", name)
		}
		if parent := filepath.Join(dir, filepath.FromSlash(path.Dir(name))); !made[parent] {
			if err := os.MkdirAll(parent, 0o755); err != nil {
				return err
			}
			made[parent] = true
		}
	}
	failures := make([]error, len(names))
	parallel.Each(names, func(i int, name string) {
		mode := fs.FileMode(0o644)
		if t[name].Executable {
			mode = 0o755
		}
		failures[i] = os.WriteFile(filepath.Join(dir, filepath.FromSlash(name)), t[name].Data, mode)
	})
	return cmp.Or(failures...)
}

// Read loads every file under dir. Links to files are followed, as Bazel's sandbox is made of them.
func Read(dir string) (Tree, error) {
	tree, fsys := Tree{}, os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		tree[name], err = ReadFile(fsys, name)
		return err
	})
	return tree, err
}

// ReadFile loads one file with its mode.
func ReadFile(fsys fs.FS, name string) (File, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return File{}, err
	}
	data, err := fs.ReadFile(fsys, name)
	return File{Data: data, Executable: info.Mode()&0o100 != 0}, err
}

// JSON encodes a value as every JSON output is written: indented, unescaped, with a final newline.
func JSON(value any) ([]byte, error) {
	return indented(value, "")
}

func indented(value any, margin string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent(margin, "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// JSString is text as a JavaScript string, for generated code.
func JSString(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}
