package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The staging directory lies inside the output, which may be a file system of its own.
const (
	stagingDir = ".routec-staging"
	newDir     = stagingDir + "/new"
	oldDir     = stagingDir + "/old"
	// journalFile lists what was staged. It exists from before the first change until after the last.
	journalFile = stagingDir + "/journal-v1"
)

// A swap carries out an update so that it can be undone at any step, by this process or by the next.
type swap struct {
	dir string
	update
}

func (s swap) run() error {
	if len(s.write)+len(s.remove) == 0 {
		return nil
	}
	err := s.stage()
	for _, step := range s.steps() {
		if err == nil {
			err = step()
		}
	}
	if err == nil {
		err = os.Remove(inside(s.dir, journalFile))
	}
	return errors.Join(err, s.undo())
}

// stage takes all the room that is needed, so a full disk changes nothing.
func (s swap) stage() error {
	if err := os.Mkdir(inside(s.dir, stagingDir), 0o755); err != nil {
		return err
	}
	if err := s.write.Write(inside(s.dir, newDir)); err != nil {
		return err
	}
	// Write the journal and then rename it. In a half-written one, a cut path could name a user's file.
	draft := inside(s.dir, stagingDir, "draft")
	if err := os.WriteFile(draft, []byte(strings.Join(s.write.Paths(), "\x00")), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, inside(s.dir, journalFile))
}

// steps puts chunks in before the entries that name them, and takes them out after. Other files go
// out first, as a new one may need the path.
func (s swap) steps() []func() error {
	var steps []func() error
	add := func(names []string, chunks bool, step func(string) error) {
		for _, name := range names {
			if IsChunk(name) == chunks {
				steps = append(steps, func() error { return step(name) })
			}
		}
	}
	slices.Sort(s.remove)
	add(s.remove, false, s.takeOut)
	add(s.write.Paths(), true, s.putIn)
	add(s.write.Paths(), false, s.putIn)
	add(s.remove, true, s.takeOut)
	return steps
}

func (s swap) takeOut(name string) error {
	err := move(inside(s.dir, name), inside(s.dir, oldDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	prune(s.dir, name)
	return err
}

func (s swap) putIn(name string) error {
	if err := s.checkWay(name); err != nil {
		return err
	}
	live, kept := inside(s.dir, name), inside(s.dir, oldDir, name)
	if _, err := os.Lstat(live); err == nil {
		// Keep the old file by a hard link, so that its path is never missing. Move it on a file system with no hard
		// links.
		if os.MkdirAll(filepath.Dir(kept), 0o755) != nil || os.Link(live, kept) != nil {
			if err := move(live, kept); err != nil {
				return err
			}
		}
	}
	return move(inside(s.dir, newDir, name), live)
}

// undo reverses a swap that has a journal, and clears the staging directory. It may itself be cut short and run again.
func (s swap) undo() error {
	if journal, err := os.ReadFile(inside(s.dir, journalFile)); err == nil {
		if err := s.putBack(strings.Split(string(journal), "\x00")); err != nil {
			return fmt.Errorf("cannot bring back the last build from %s: %w", inside(s.dir, oldDir), err)
		}
		if err := os.Remove(inside(s.dir, journalFile)); err != nil {
			return err
		}
	}
	return os.RemoveAll(inside(s.dir, stagingDir))
}

func (s swap) putBack(staged []string) error {
	for _, name := range staged {
		if _, err := os.Lstat(inside(s.dir, newDir, name)); err == nil || name == "" || !fs.ValidPath(name) {
			continue
		}
		if err := move(inside(s.dir, name), inside(s.dir, newDir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		prune(s.dir, name)
	}
	err := fs.WalkDir(os.DirFS(inside(s.dir, oldDir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return move(inside(s.dir, oldDir, name), inside(s.dir, name))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	err := os.Rename(from, to)
	if errors.Is(err, syscall.EXDEV) {
		return fmt.Errorf("a folder inside the output is on another file system; mount or link the whole output instead: %w", err)
	}
	return err
}

// prune removes the directories that held only name. Unlike os.Remove, Rmdir spares a link to one.
func prune(dir, name string) {
	for name = path.Dir(name); name != "." && syscall.Rmdir(inside(dir, name)) == nil; {
		name = path.Dir(name)
	}
}
