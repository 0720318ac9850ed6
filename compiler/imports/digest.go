package imports

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/routec/routec/compiler/internal/footprint"
	"github.com/routec/routec/compiler/parallel"
)

// A DigestFS already knows what DigestPackage gives for some of its directories, and gives "" for others.
type DigestFS interface {
	PackageDigest(dir string) string
}

// Digest identifies an installed package's content. It is empty for a workspace package.
func (r *Resolver) Digest(p *Package) string {
	if r.packageDir(path.Join(p.Dir, "package.json")) == "" {
		return ""
	}
	return r.digests.Value(r.about(p), p.Dir, func(r *Resolver) string {
		if r.disk != nil {
			return r.disk.Ask(r.log, footprint.Package, p.Dir)
		}
		return digestIn(r.files, p.Dir, nil)
	})
}

func digestIn(fsys fs.FS, dir string, stamps *footprint.Stamps) string {
	if packed, ok := fsys.(DigestFS); ok {
		if sum := packed.PackageDigest(dir); sum != "" {
			return sum
		}
	}
	sum, _ := stamps.Installed(fsys, dir, func() (string, error) {
		files := contentOf(fsys, dir, "")
		slices.Sort(files)
		paths := make([]string, len(files))
		for i, name := range files {
			paths[i] = path.Join(dir, name)
		}
		return stamps.Sum(fsys, dir+"/", paths, func() (string, error) { return digestFiles(fsys, dir, files) })
	})
	return sum
}

// DigestPackage is the SHA-256, in hex, of the lines that sha256sum prints for a package's files in order
// of path. A file that cannot be read is left out: a build that needs it fails there, with the cause.
func DigestPackage(fsys fs.FS, dir string) string {
	names := contentOf(fsys, dir, "")
	slices.Sort(names)
	sum, _ := digestFiles(fsys, dir, names)
	return sum
}

// digestFiles gives an error with the digest if it left a file out.
func digestFiles(fsys fs.FS, dir string, names []string) (string, error) {
	lines, err := parallel.Map(names, func(name string) (string, error) {
		sum, err := digestFile(fsys, path.Join(dir, name))
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("%x  %s\n", sum, name), nil
	})
	hash := sha256.New()
	for _, line := range lines {
		_, _ = io.WriteString(hash, line) // Hashes never fail.
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

// contentOf lists the files in a folder of the package at dir, without those that depend on how it was installed.
func contentOf(fsys fs.FS, dir, folder string) []string {
	entries, _ := fs.ReadDir(fsys, path.Join(dir, folder))
	// node-gyp leaves this beside what it compiles, and writes the machine's paths into the folder.
	compiled := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "config.gypi" })
	if compiled && path.Base(folder) == "build" {
		return nil
	}
	var names []string
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case name == "node_modules": // other packages, or pnpm's links to their commands
		case entry.IsDir():
			names = append(names, contentOf(fsys, dir, name)...)
		case entry.Name() == ".gitignore", entry.Name() == ".npmignore": // npm renames the one to the other
		case path.Ext(name) == ".map": // often half of a package, and never part of an artifact
		case entry.Type().IsRegular() || isLinkToFile(fsys, path.Join(dir, name)):
			names = append(names, name)
		}
	}
	return names
}

func isLinkToFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

func digestFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := readers.Get().(*bufio.Reader)
	defer readers.Put(reader)
	reader.Reset(struct{ io.Reader }{file}) // A file's own WriteTo would make a buffer each time.
	hash := sha256.New()
	// Package managers take the CR off a command's first line, but only where they link the command.
	if start, _ := reader.Peek(2); string(start) == "#!" {
		line, _ := reader.ReadSlice('\n')
		_, _ = hash.Write(bytes.Replace(line, []byte("\r\n"), []byte("\n"), 1))
	}
	_, err = reader.WriteTo(hash)
	return hash.Sum(nil), err
}

// Needs lists what a package has to have installed beside it, in order of the names that it imports them
// by. Optional dependencies and optional peers are left out, as they vary with the machine and the package manager.
func (r *Resolver) Needs(p *Package) []*Package {
	names := slices.Concat(slices.Collect(maps.Keys(p.Dependencies)), slices.Collect(maps.Keys(p.PeerDependencies)))
	slices.Sort(names)
	m, _ := r.manifest(p.Dir)
	var needs []*Package
	for _, name := range slices.Compact(names) {
		_, optional := p.OptionalDependencies[name]
		if _, required := p.Dependencies[name]; !required {
			optional, _ = field[bool](m.fields.object("peerDependenciesMeta").object(name), "optional")
		}
		if optional {
			continue
		}
		if found, err := r.Package(Module{File: m.file(), Package: p}, name); err == nil {
			needs = append(needs, found)
		}
	}
	return needs
}
