package watch

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
)

// question is one thing that a build asked of the file system.
type question struct {
	name string
	how  method
}

type method int

const (
	lstat method = iota
	stat
	list
)

// answer is what the file system said. Its zero value stands for any error.
type answer struct {
	info    fs.FileInfo
	listing string
}

func (a answer) same(b answer) bool {
	if a.info == nil || b.info == nil {
		return a.info == b.info && a.listing == b.listing
	}
	// A directory's time changes with each file in it, and those that matter have questions of their own.
	return a.info.Mode() == b.info.Mode() &&
		(a.info.IsDir() || os.SameFile(a.info, b.info) && a.info.Size() == b.info.Size() && a.info.ModTime().Equal(b.info.ModTime()))
}

// ledger is the real file system, from its root. It notes each question with the answer that it had
// before the caller read anything, so a change at any later moment shows.
type ledger struct {
	root fs.FS

	mutex   sync.Mutex
	answers map[question]answer
	epoch   uint64
}

// InstalledEpoch implements footprint.PollingFS.
func (l *ledger) InstalledEpoch() uint64 {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.epoch
}

func (l *ledger) ask(q question) answer {
	var found answer
	switch q.how {
	case lstat:
		found.info, _ = fs.Lstat(l.root, q.name)
	case stat:
		found.info, _ = fs.Stat(l.root, q.name)
	case list:
		entries, _ := fs.ReadDir(l.root, q.name)
		var listing strings.Builder
		for _, entry := range entries {
			listing.WriteString(entry.Name() + "\x00" + entry.Type().String())
		}
		found.listing = listing.String()
	}
	return found
}

func (l *ledger) note(name string, how method) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	q := question{name, how}
	if _, known := l.answers[q]; !known {
		l.answers[q] = l.ask(q)
	}
}

// changed asks again the questions that wanted picks, and lists the paths whose answers differ from last time.
func (l *ledger) changed(wanted func(name string) bool) []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var names []string
	for q, old := range l.answers {
		if !wanted(q.name) {
			continue
		}
		if now := l.ask(q); !now.same(old) {
			l.answers[q] = now
			names = append(names, q.name)
		}
	}
	if slices.ContainsFunc(names, installed) {
		l.epoch++
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (l *ledger) wasRead(name string) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	info := l.answers[question{name, stat}].info
	return info != nil && !info.IsDir()
}

func (l *ledger) Open(name string) (fs.File, error) {
	l.note(name, stat)
	return l.root.Open(name)
}

func (l *ledger) ReadFile(name string) ([]byte, error) {
	l.note(name, stat)
	return fs.ReadFile(l.root, name)
}

func (l *ledger) Stat(name string) (fs.FileInfo, error) {
	l.note(name, stat)
	return fs.Stat(l.root, name)
}

func (l *ledger) Lstat(name string) (fs.FileInfo, error) {
	l.note(name, lstat)
	return fs.Lstat(l.root, name)
}

func (l *ledger) ReadLink(name string) (string, error) {
	l.note(name, lstat)
	return fs.ReadLink(l.root, name)
}

func (l *ledger) ReadDir(name string) ([]fs.DirEntry, error) {
	l.note(name, list)
	return fs.ReadDir(l.root, name)
}
