// Package footprint records what a piece of work asked of the file system, and tells later whether the
// answers still hold. A file that was looked for and not found counts like one that was read.
//
// Work reads through Disk.Recording, which is its only way to files, so a Log is complete by construction.
package footprint

import (
	"maps"
	"slices"
	"sync"
)

// A Method is a way to ask about a path.
type Method uint8

// The methods. Package asks for the digest of the npm package in a directory.
const (
	lstat Method = iota
	stat
	readLink
	list
	content
	generated
	Package
)

// A Fact is a question about a path, with its answer.
type Fact struct {
	Method       Method
	Path, Answer string
}

// A Log holds the facts that one piece of work saw, and the logs of the work whose results it used.
// It is safe for concurrent use. A nil Log keeps nothing.
type Log struct {
	mutex sync.Mutex
	facts []Fact
	parts []*Log
}

// Use adds the log of finished work, which must not in turn use this one.
func (l *Log) Use(part *Log) {
	if l == nil || part == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// Work often uses the same log many times in a row, so skip one that was added recently.
	if recent := l.parts[max(0, len(l.parts)-16):]; !slices.Contains(recent, part) {
		l.parts = append(l.parts, part)
	}
}

func (l *Log) add(fact Fact) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.facts = append(l.facts, fact)
}

func (l *Log) contents() ([]Fact, []*Log) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.facts, l.parts
}

// Flat gives a log with each of this one's facts once, and no parts.
func (l *Log) Flat() *Log {
	facts, seen := map[Fact]bool{}, map[*Log]bool{l: true}
	for queue := []*Log{l}; len(queue) > 0; queue = queue[1:] {
		own, parts := queue[0].contents()
		for _, fact := range own {
			facts[fact] = true
		}
		for _, part := range parts {
			if !seen[part] {
				seen[part], queue = true, append(queue, part)
			}
		}
	}
	return &Log{facts: slices.Collect(maps.Keys(facts))}
}

// A Table is some logs in a form that can be stored. It holds a part that they share once.
type Table struct {
	Rows  []Row
	index map[*Log]int
}

// A Row is one log. Its parts are earlier rows.
type Row struct {
	Facts []Fact
	Parts []int
}

// Add puts a log in the table, and gives its row.
func (t *Table) Add(l *Log) int {
	if at, known := t.index[l]; known {
		return at
	}
	facts, parts := l.contents()
	row := Row{Facts: facts}
	for _, part := range parts {
		row.Parts = append(row.Parts, t.Add(part))
	}
	slices.Sort(row.Parts)
	row.Parts = slices.Compact(row.Parts)
	if t.index == nil {
		t.index = map[*Log]int{}
	}
	if len(facts) == 0 && len(row.Parts) == 1 {
		t.index[l] = row.Parts[0]
	} else {
		t.index[l], t.Rows = len(t.Rows), append(t.Rows, row)
	}
	return t.index[l]
}

// Logs gives the log of each row.
func (t *Table) Logs() []*Log {
	logs := make([]*Log, len(t.Rows))
	for i, row := range t.Rows {
		logs[i] = &Log{facts: row.Facts, parts: make([]*Log, len(row.Parts))}
		for j, part := range row.Parts {
			logs[i].parts[j] = logs[part]
		}
	}
	return logs
}
