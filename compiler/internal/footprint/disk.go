package footprint

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"sync"
)

// A Disk is one look at a file system. It remembers its answers, so make another after files change.
// It is safe for concurrent use.
type Disk struct {
	fsys          fs.FS
	stamps        *Stamps
	digestPackage func(dir string) string

	answers  sync.Map // a Fact with no answer -> func() string
	verdicts sync.Map // *Log -> bool
}

// NewDisk looks at fsys. digestPackage answers the method Package.
func NewDisk(fsys fs.FS, stamps *Stamps, digestPackage func(dir string) string) *Disk {
	return &Disk{fsys: fsys, stamps: stamps, digestPackage: digestPackage}
}

// Holds reports whether each question in a log still has the same answer.
func (d *Disk) Holds(l *Log) bool {
	if verdict, known := d.verdicts.Load(l); known {
		return verdict.(bool)
	}
	facts, parts := l.contents()
	holds := !slices.ContainsFunc(parts, func(part *Log) bool { return !d.Holds(part) }) &&
		!slices.ContainsFunc(facts, func(fact Fact) bool { return d.Ask(nil, fact.Method, fact.Path) != fact.Answer })
	d.verdicts.Store(l, holds)
	return holds
}

// Ask answers a question, and notes it in a log.
func (d *Disk) Ask(l *Log, method Method, name string) string {
	question := Fact{Method: method, Path: name}
	known, ok := d.answers.Load(question)
	if !ok {
		known, _ = d.answers.LoadOrStore(question, sync.OnceValue(func() string { return d.answer(method, name) }))
	}
	answer := known.(func() string)()
	l.add(Fact{method, name, answer})
	return answer
}

func (d *Disk) answer(method Method, name string) string {
	switch method {
	case lstat:
		return describeInfo(fs.Lstat(d.fsys, name))
	case stat:
		return describeInfo(fs.Stat(d.fsys, name))
	case readLink:
		return describeLink(fs.ReadLink(d.fsys, name))
	case list:
		return describeList(fs.ReadDir(d.fsys, name))
	case content:
		sum, _ := d.stamps.Sum(d.fsys, name, []string{name}, func() (string, error) {
			data, err := d.readRegular(name)
			return describeContent(data, err), err
		})
		return sum
	case generated:
		built, ok := d.fsys.(generatedFS)
		return strconv.FormatBool(ok && built.IsGenerated(name))
	}
	return d.digestPackage(name)
}

// readRegular does not wait for a pipe that has taken a file's place.
func (d *Disk) readRegular(name string) ([]byte, error) {
	if info, err := fs.Stat(d.fsys, name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, fs.ErrInvalid
	}
	return fs.ReadFile(d.fsys, name)
}

// describeInfo leaves out times, which no stage may depend on.
func describeInfo(info fs.FileInfo, err error) string {
	switch {
	case err != nil:
		return describeError(err)
	case !info.Mode().IsRegular():
		return info.Mode().Type().String()
	case info.Mode()&0o100 != 0:
		return "x" + strconv.FormatInt(info.Size(), 10)
	}
	return strconv.FormatInt(info.Size(), 10)
}

func describeLink(target string, err error) string {
	if err != nil {
		return describeError(err)
	}
	return ">" + target
}

func describeList(entries []fs.DirEntry, err error) string {
	var text []byte
	for _, entry := range entries {
		text = append(text, entry.Name()+"/"+entry.Type().String()...)
	}
	return describeContent(text, err)
}

func describeContent(data []byte, err error) string {
	if err != nil {
		return describeError(err)
	}
	sum := sha256.Sum256(data)
	return string(sum[:])
}

func describeError(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return "!" + err.Error()
}
