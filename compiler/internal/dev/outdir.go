package dev

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/output"
)

// longestStart is how long a write waits for a program that is reading its entry and its table.
const longestStart = 3 * time.Second

// outDir is the output on disk. It writes only what changed, and keeps the chunks of earlier builds for
// as long as a program that may still load them runs.
type outDir struct {
	path string
	// mayReplace refuses a directory that holds something other than a build.
	mayReplace func(dir string) error
	// starting is held for reading while a program starts, so that it gets an entry and a table of one build.
	starting sync.RWMutex

	mutex   sync.Mutex
	files   output.Tree
	seal    fs.FileInfo    // of the provenance, which every build writes anew
	version int            // counts updates
	leases  map[int]int    // running programs, by the version that they started from
	stale   map[string]int // chunks that no longer belong, by the last version that had them
}

func newOutDir(dir string, mayReplace func(string) error) *outDir {
	return &outDir{path: dir, mayReplace: mayReplace, leases: map[int]int{}, stale: map[string]int{}}
}

// update makes the directory hold files, and reports whether they differ from those of the last update.
func (d *outDir) update(files output.Tree) (bool, error) {
	d.starting.Lock()
	defer d.starting.Unlock()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	// The provenance has the digest of every other file.
	differs := !bytes.Equal(files[attest.File].Data, d.files[attest.File].Data) || !sameModes(files, d.files)
	var err error
	if !d.intact() {
		if err = d.mayReplace(d.path); err == nil {
			err = files.Replace(d.path)
		}
	} else if differs {
		err = d.patch(files)
	}
	if err != nil {
		d.seal = nil
		return false, err
	}
	d.files = files
	d.version++
	d.sweep()
	d.seal, err = os.Stat(d.file(attest.File))
	return differs, err
}

// restore writes the last build again if its directory was deleted, as running servers load chunks from it.
func (d *outDir) restore() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, err := os.Stat(d.path); d.files != nil && errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(d.path)); err == nil && d.files.Replace(d.path) == nil {
			d.seal, _ = os.Stat(d.file(attest.File)) // Without it, the next update writes everything.
		}
	}
}

func sameModes(a, b output.Tree) bool {
	for name, file := range a {
		if b[name].Executable != file.Executable {
			return false
		}
	}
	return true
}

// intact reports whether the directory is as the last update left it: not deleted, and not built over.
func (d *outDir) intact() bool {
	now, err := os.Stat(d.file(attest.File))
	return err == nil && d.seal != nil && os.SameFile(now, d.seal) && now.ModTime().Equal(d.seal.ModTime())
}

// patch writes beside the directory first, so a full disk leaves the last build whole. It then moves chunks
// in before the entries that name them.
func (d *outDir) patch(files output.Tree) error {
	changed := output.Tree{}
	for name, file := range files {
		delete(d.stale, name)
		if old, had := d.files[name]; !had || old.Executable != file.Executable || !bytes.Equal(old.Data, file.Data) {
			changed[name] = file
		}
	}
	staging, err := os.MkdirTemp(filepath.Dir(d.path), "."+filepath.Base(d.path)+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := changed.Write(staging); err != nil {
		return err
	}
	for name := range d.files {
		if _, kept := files[name]; kept {
			continue
		} else if isChunk(name) {
			d.stale[name] = d.version
		} else {
			d.remove(name)
		}
	}
	for _, chunks := range []bool{true, false} {
		for name := range changed {
			if isChunk(name) == chunks {
				err = errors.Join(err, os.MkdirAll(filepath.Dir(d.file(name)), 0o755), os.Rename(filepath.Join(staging, name), d.file(name)))
			}
		}
	}
	return err
}

func isChunk(name string) bool {
	_, inTarget, _ := strings.Cut(name, "/")
	return strings.HasPrefix(inTarget, "chunks/")
}

func (d *outDir) file(name string) string {
	return filepath.Join(d.path, filepath.FromSlash(name))
}

// remove deletes a file, and the directories that this leaves empty.
func (d *outDir) remove(name string) {
	for name != "." && os.Remove(d.file(name)) == nil {
		name = path.Dir(name)
	}
}

func (d *outDir) sweep() {
	oldest := d.version
	for version := range d.leases {
		oldest = min(oldest, version)
	}
	for name, last := range d.stale {
		if last < oldest {
			d.remove(name)
			delete(d.stale, name)
		}
	}
}

// lease holds the directory still until started is called, and keeps its present chunks until ended is.
func (d *outDir) lease() (started, ended func()) {
	d.starting.RLock()
	started = sync.OnceFunc(d.starting.RUnlock)
	time.AfterFunc(longestStart, started)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	version := d.version
	d.leases[version]++
	return started, func() {
		started()
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.leases[version]--; d.leases[version] == 0 {
			delete(d.leases, version)
		}
		d.sweep()
	}
}

func (d *outDir) close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	clear(d.leases)
	d.sweep()
}
