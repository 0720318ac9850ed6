// Package inputs shows an action its declared inputs, and nothing else, as one file system laid out
// like the workspace. Generated files lie beside the sources, and npm packages in node_modules.
//
// That makes an action hermetic in a worker as in a sandbox, and keeps Bazel's paths, which vary with
// the configuration, out of every output.
package inputs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

const maxLinks = 40

// FS is the file system. Build it first; after that it is safe for concurrent use.
type FS struct {
	root node
}

var _ fs.ReadLinkFS = (*FS)(nil)

// A node is a directory of declared things, unless one of its other fields is set.
type node struct {
	children map[string]*node
	// disk is a file or directory on disk.
	disk string
	// link is the target of a symbolic link.
	link string
	// archive opens a packed directory.
	archive func() (fs.FS, error)
}

// AddFile puts a file or directory from disk at name, in place of any added before.
func (f *FS) AddFile(name, disk string) {
	f.make(name).disk = disk
}

// AddLink puts a symbolic link at name. An absolute target starts at the root of f.
func (f *FS) AddLink(name, target string) {
	f.make(name).link = target
}

// AddArchive puts a packed directory at name. It is opened only if something looks inside.
func (f *FS) AddArchive(name string, open func() (fs.FS, error)) {
	f.make(name).archive = open
}

// AddDirectory makes sure that name exists.
func (f *FS) AddDirectory(name string) {
	f.make(name)
}

func (f *FS) make(name string) *node {
	at := &f.root
	for _, part := range split(name) {
		if at.children[part] == nil {
			if at.children == nil {
				at.children = map[string]*node{}
			}
			at.children[part] = &node{}
		}
		at = at.children[part]
	}
	return at
}

// find gives the node that holds name, and the rest of name within it.
func (f *FS) find(name string, followLast bool) (*node, string, error) {
	if !fs.ValidPath(name) {
		return nil, "", fs.ErrInvalid
	}
	at, walked, rest := &f.root, ".", split(name)
	for links := 0; len(rest) > 0; {
		child := at.children[rest[0]]
		switch {
		case child == nil && at.disk == "" && at.archive == nil:
			return nil, "", fs.ErrNotExist
		case child == nil:
			return at, path.Join(rest...), nil
		case child.link == "" || len(rest) == 1 && !followLast:
			at, walked, rest = child, path.Join(walked, rest[0]), rest[1:]
			continue
		}
		if links++; links > maxLinks {
			return nil, "", syscall.ELOOP
		}
		if path.IsAbs(child.link) {
			walked = "."
		}
		at, walked, rest = &f.root, ".", slices.Concat(split(path.Join(walked, child.link)), rest[1:])
	}
	return at, ".", nil
}

func split(name string) []string {
	if name = strings.Trim(name, "/"); name == "" || name == "." {
		return nil
	}
	return strings.Split(name, "/")
}

// Open implements fs.FS.
func (f *FS) Open(name string) (fs.File, error) {
	file, err := f.open(name)
	return file, pathError("open", name, err)
}

func (f *FS) open(name string) (fs.File, error) {
	at, rest, err := f.find(name, true)
	switch {
	case err != nil:
		return nil, err
	case at.archive != nil:
		archive, err := at.archive()
		if err != nil {
			return nil, err
		}
		return archive.Open(rest)
	case at.disk != "":
		return os.Open(path.Join(at.disk, rest))
	}
	return directory{info{path.Base(name), fs.ModeDir}}, nil
}

// Lstat implements fs.ReadLinkFS. A sandbox is made of links, so those on disk are always followed.
func (f *FS) Lstat(name string) (fs.FileInfo, error) {
	at, rest, err := f.find(name, false)
	switch {
	case err != nil:
		return nil, pathError("lstat", name, err)
	case at.link != "":
		return info{path.Base(name), fs.ModeSymlink}, nil
	case at.disk != "":
		found, err := os.Stat(path.Join(at.disk, rest))
		if err != nil {
			return nil, pathError("lstat", name, err)
		}
		return renamed{found, path.Base(name)}, nil
	case rest != ".":
		return fs.Stat(f, name)
	}
	return info{path.Base(name), fs.ModeDir}, nil
}

// ReadLink implements fs.ReadLinkFS.
func (f *FS) ReadLink(name string) (string, error) {
	at, _, err := f.find(name, false)
	if err != nil || at.link == "" {
		return "", pathError("readlink", name, errors.Join(err, fs.ErrInvalid))
	}
	return at.link, nil
}

// ReadDir implements fs.ReadDirFS.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	names, err := f.list(name)
	if err != nil {
		return nil, pathError("readdir", name, err)
	}
	slices.Sort(names)
	var entries []fs.DirEntry
	for _, child := range slices.Compact(names) {
		found, err := f.Lstat(path.Join(name, child))
		if err != nil {
			return nil, err
		}
		entries = append(entries, fs.FileInfoToDirEntry(found))
	}
	return entries, nil
}

func (f *FS) list(name string) ([]string, error) {
	at, rest, err := f.find(name, true)
	if err != nil {
		return nil, err
	}
	var names []string
	if rest == "." {
		for child := range at.children {
			names = append(names, child)
		}
	}
	if at.disk == "" && at.archive == nil {
		return names, nil
	}
	// Hiding ReadDir makes the standard library list the opened directory.
	entries, err := fs.ReadDir(struct{ fs.FS }{f}, name)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// pathError names the path in f, since the one on disk means nothing to the user.
func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	var onDisk *fs.PathError
	if errors.As(err, &onDisk) {
		err = onDisk.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
