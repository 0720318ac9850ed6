package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/parallel"
	"github.com/routec/routec/provenance"
)

// Replace puts the tree in dir in place of what routec wrote there before. It leaves every other file
// alone, and dir itself, which may be a link or a mount point. A failure leaves what was there.
func (t Tree) Replace(dir string) error {
	return t.Update(dir, nil)
}

// Update is Replace for a caller that put last in dir. While that is still so, it reads no other file.
func (t Tree) Update(dir string, last Tree) error {
	dir, err := makeDir(dir)
	if err != nil {
		return err
	}
	return locked(dir, func() error {
		t.clearBeside(dir)
		s := swap{dir: dir}
		if err := s.undo(); err != nil {
			return err
		}
		if last.IsIn(dir) {
			s.update = t.updateFrom(last)
		} else {
			s.update = t.planFromDisk(dir)
		}
		s.remove = append(s.remove, t.outdatedSignatures(dir, s.update)...)
		return s.run()
	})
}

// outdatedSignatures lists the envelopes in dir whose statements, the build's or a target's, change or go.
func (t Tree) outdatedSignatures(dir string, u update) []string {
	var outdated []string
	for _, name := range slices.Concat(u.write.Paths(), u.remove) {
		envelope := provenance.EnvelopeOf(name)
		if _, shipped := t[envelope]; envelope == "" || shipped || slices.Contains(u.remove, envelope) {
			continue
		}
		if _, err := os.Lstat(inside(dir, envelope)); err == nil {
			outdated = append(outdated, envelope)
		}
	}
	return outdated
}

// Repair brings back the last whole build, if the one after it was killed as it wrote to dir.
func Repair(dir string) error {
	if _, err := os.Lstat(inside(dir, stagingDir)); err != nil {
		return nil
	}
	return locked(dir, swap{dir: dir}.undo)
}

// makeDir creates dir, or what it links to, and gives its absolute path.
func makeDir(dir string) (string, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(filepath.Clean(dir)); err == nil {
			if !filepath.IsAbs(target) {
				parent, _ := filepath.EvalSymlinks(filepath.Dir(filepath.Clean(dir))) // The link was just read there.
				target = filepath.Join(parent, target)
			}
			return makeDir(target)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// locked makes writers of one directory take turns. The lock ends with its process, however that ends.
func locked(dir string, work func() error) error {
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer handle.Close()
	// Any other failure means a file system with no locks, which must still take a build.
	for errors.Is(syscall.Flock(int(handle.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	return work()
}

// An update is what must change in a directory.
type update struct {
	write  Tree
	remove []string
	// owns reports whether the file that is now at a path is routec's to replace.
	owns func(name string) bool
}

func (t Tree) updateFrom(last Tree) update {
	u := update{write: Tree{}, owns: func(name string) bool { _, had := last[name]; return had }}
	for name, file := range t {
		if old, had := last[name]; !had || !old.equal(file) {
			u.write[name] = file
		}
	}
	for name := range last {
		if _, kept := t[name]; !kept {
			u.remove = append(u.remove, name)
		}
	}
	return u
}

func (t Tree) planFromDisk(dir string) update {
	var written map[string]string
	var listing sync.WaitGroup
	listing.Go(func() { written = writtenIn(dir) })
	names := t.Paths()
	current := make([]bool, len(names))
	parallel.Each(names, func(i int, name string) {
		current[i] = t[name].liesAt(inside(dir, name))
	})
	listing.Wait()
	unlisted := t.findsUnlisted(dir, written)
	u := update{write: Tree{}, owns: func(name string) bool { return unlisted || written[name] != "" }}
	for i, name := range names {
		if !current[i] {
			u.write[name] = t[name]
		}
	}
	for name, sum := range written {
		if _, kept := t[name]; !kept && isUnedited(dir, name, sum) {
			u.remove = append(u.remove, name)
		}
	}
	return u
}

func (f File) equal(other File) bool {
	return f.Executable == other.Executable && bytes.Equal(f.Data, other.Data)
}

// liesAt reports whether a path holds this very file. It runs for every file of every build, so it makes
// four system calls where regularFile makes more than twice that.
func (f File) liesAt(name string) bool {
	var info syscall.Stat_t
	if syscall.Lstat(name, &info) != nil || info.Mode&syscall.S_IFMT != syscall.S_IFREG ||
		info.Size != int64(len(f.Data)) || (info.Mode&0o100 != 0) != f.Executable {
		return false
	}
	handle, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(handle)
	data := make([]byte, len(f.Data))
	size, err := syscall.Read(handle, data)
	return err == nil && bytes.Equal(data[:size], f.Data)
}

func isUnedited(dir, name, sum string) bool {
	file, found := regularFile(dir, name)
	return found && digest.Bytes(file.Data) == sum
}

func regularFile(dir, name string) (File, bool) {
	info, err := os.Lstat(inside(dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return File{}, false
	}
	data, err := os.ReadFile(inside(dir, name))
	return File{Data: data, Executable: info.Mode()&0o100 != 0}, err == nil
}

// checkWay refuses to write name over anything but routec's own file. Those to be removed have gone by now.
func (s swap) checkWay(name string) error {
	info, err := os.Lstat(inside(s.dir, name))
	if err == nil && !info.IsDir() && s.owns(name) {
		return nil
	} else if err == nil {
		if old, found := regularFile(s.dir, name); found && bytes.Equal(old.Data, s.write[name].Data) {
			return nil
		}
		return s.inTheWay(name)
	}
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		if info, err := os.Stat(inside(s.dir, parent)); err == nil && !info.IsDir() {
			return s.inTheWay(parent)
		}
	}
	return nil
}

func (s swap) inTheWay(name string) error {
	return fmt.Errorf("routec did not write %s, and needs that path: move it, or choose another directory", inside(s.dir, name))
}

// IsChunk reports whether a file of a build is named by its content, and loaded on first use.
func IsChunk(name string) bool {
	_, inTarget, _ := strings.Cut(name, "/")
	return strings.HasPrefix(inTarget, "chunks/")
}

func inside(dir string, names ...string) string {
	return filepath.Join(dir, filepath.FromSlash(path.Join(names...)))
}
