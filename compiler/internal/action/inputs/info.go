package inputs

import (
	"io/fs"
	"syscall"
	"time"
)

// info describes a directory or link that exists only in an FS.
type info struct {
	name string
	kind fs.FileMode
}

func (i info) Name() string      { return i.name }
func (i info) Mode() fs.FileMode { return i.kind | 0o555 }
func (i info) IsDir() bool       { return i.kind.IsDir() }
func (info) Size() int64         { return 0 }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }

// renamed describes a file on disk under its name in an FS.
type renamed struct {
	fs.FileInfo
	name string
}

func (r renamed) Name() string { return r.name }

// directory is such a directory, opened. FS.ReadDir lists it.
type directory struct {
	info info
}

func (d directory) Stat() (fs.FileInfo, error) { return d.info, nil }
func (directory) Read([]byte) (int, error)     { return 0, syscall.EISDIR }
func (directory) Close() error                 { return nil }
