package bazelrun

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/routec/routec/compiler/internal/action/inputs"
)

// A manifest lists a bundle's inputs. rules/private/command.bzl writes it as JSON values: this object,
// and then each fact.
type manifest struct {
	Label   string   `json:"label"`
	Targets []string `json:"targets"`
	// Project is a path in the workspace, and Graph one in the runfiles.
	Project string `json:"project"`
	Graph   string `json:"graph"`
	// Runfiles leads from the manifest's directory to the main repository's runfiles.
	Runfiles string `json:"runfiles"`

	facts []fact
}

// A fact is one of those that give an action its file system. Here a file is known by its
// place in the runfiles, and one that lies in the checkout is a "source".
type fact struct {
	kind, name, at string
}

func readManifest(disk fs.FS, name string) (*manifest, error) {
	data, err := fs.ReadFile(disk, inRoot(name))
	if err != nil {
		return nil, err
	}
	m, decoder := &manifest{}, json.NewDecoder(bytes.NewReader(data))
	err = decoder.Decode(m)
	for err == nil && decoder.More() {
		var words [3]string
		err = decoder.Decode(&words)
		m.facts = append(m.facts, fact{words[0], words[1], words[2]})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// The rules list each archive and fallback as a plain file too, though nothing imports it by that path.
	standsIn := map[string]bool{}
	for _, f := range m.facts {
		standsIn[f.at] = standsIn[f.at] || f.kind == "archive" || f.kind == "fallback"
	}
	m.facts = slices.DeleteFunc(m.facts, func(f fact) bool { return f.kind == "file" && standsIn[f.at] })
	return m, nil
}

// layOut puts each input at its path below root. One that Bazel is making again is left out.
func (b *Bundle) layOut(disk fs.FS, facts []fact, root string) *inputs.FS {
	laid := &inputs.FS{}
	for _, f := range facts {
		name, at := path.Join(root, f.name), path.Join(b.runfiles, f.at)
		switch f.kind {
		case "link":
			laid.AddLink(name, path.Join(root, f.at))
		case "symlink":
			if target, err := os.Readlink(at); err == nil {
				laid.AddLink(name, target)
			}
		case "archive":
			if info, err := fs.Stat(disk, inRoot(at)); err == nil {
				laid.AddArchive(name, b.archives.Opener(at, fmt.Sprint(info.Size(), info.ModTime())))
			}
		case "file", "source", "fallback":
			if replaced := f.kind == "fallback" && exists(laid, name); !replaced && exists(disk, at) {
				laid.AddFile(name, at)
				lookInside(disk, f, at)
			}
		}
	}
	return laid
}

func exists(disk fs.FS, name string) bool {
	_, err := fs.Stat(disk, inRoot(name))
	return err == nil
}

// lookInside asks about each file of a generated directory. A package's directory changes only as a whole.
func lookInside(disk fs.FS, f fact, at string) {
	if installed(f.name) {
		return
	}
	_ = fs.WalkDir(disk, inRoot(at), func(name string, _ fs.DirEntry, _ error) error {
		exists(disk, name)
		return nil
	})
}
