package dev

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	// mayReplace refuses a directory that must not hold a build.
	mayReplace func(dir string) error
	// starting is held for reading while a program starts, so that it gets an entry and a table of one build.
	starting sync.RWMutex

	mutex   sync.Mutex
	files   output.Tree    // the last build
	written output.Tree    // those, and the stale chunks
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
	if err := d.mayReplace(d.path); err != nil {
		return false, err
	}
	stale := maps.Clone(d.stale)
	for name := range d.files {
		if output.IsChunk(name) {
			stale[name] = d.version
		}
	}
	maps.DeleteFunc(stale, func(name string, _ int) bool { _, kept := files[name]; return kept })
	if err := d.write(files, stale); err != nil {
		return false, err
	}
	d.version++
	return differs, nil
}

// write puts a build on disk, with those of the stale chunks that a running program may still load.
func (d *outDir) write(files output.Tree, stale map[string]int) error {
	kept, stale := output.Tree{}, d.leased(stale)
	for name := range stale {
		kept[name] = d.written[name]
	}
	all := files.WithListed(kept)
	if err := all.Update(d.path, d.written); err != nil {
		return err
	}
	d.files, d.written, d.stale = files, all, stale
	return nil
}

func (d *outDir) leased(stale map[string]int) map[string]int {
	leased := map[string]int{}
	for name, last := range stale {
		for version := range d.leases {
			if version <= last {
				leased[name] = last
			}
		}
	}
	return leased
}

// restore writes the last build again if its directory was deleted, as running servers load chunks from it.
func (d *outDir) restore() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if _, err := os.Stat(d.path); d.files != nil && errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(d.path)); err == nil {
			_ = d.write(d.files, d.stale) // The next update tries again, and reports it.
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

func (d *outDir) file(name string) string {
	return filepath.Join(d.path, filepath.FromSlash(name))
}

// sweep removes the chunks that no program needs any more, unless another build has taken the directory.
func (d *outDir) sweep() {
	if len(d.leased(d.stale)) < len(d.stale) && d.written.IsIn(d.path) {
		_ = d.write(d.files, d.stale) // They stay listed, so the next build removes them.
	}
}

// lease blocks writes to the directory until started is called, and keeps its present chunks until ended is called.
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
