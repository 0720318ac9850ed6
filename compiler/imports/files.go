package imports

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/routec/routec/compiler/diag"
)

// Limits on what a Resolver reads.
const (
	// MaxSourceSize bounds a first-party JavaScript or TypeScript file.
	MaxSourceSize = 8 << 20
	// MaxFileSize bounds any other file: assets, data and npm packages' code.
	MaxFileSize = 64 << 20

	maxSymlinks = 40
)

// An entry is what a path leads to once every symbolic link is followed.
type entry struct {
	real string // empty when nothing is there
	dir  bool
	size int64
}

func (e entry) isFile() bool { return e.real != "" && !e.dir }

// stat follows name through symbolic links.
func (r *Resolver) stat(name string) (entry, error) {
	return r.entries.Get(r, name, func(r *Resolver) (entry, error) {
		if name == "." {
			return entry{real: ".", dir: true}, nil
		}
		if !fs.ValidPath(name) {
			return entry{}, nil
		}
		parent, err := r.stat(path.Dir(name))
		if !parent.dir {
			return entry{}, err
		}
		return r.follow(parent, path.Base(name))
	})
}

// follow walks from a real directory to its child. It does not go back through
// stat, which would wait for itself on a loop.
func (r *Resolver) follow(at entry, child string) (entry, error) {
	start := path.Join(at.real, child)
	pending := []string{child}
	for links := 0; len(pending) > 0; {
		name := path.Join(at.real, pending[0])
		pending = pending[1:]
		info, err := fs.Lstat(r.fsys, name)
		switch {
		case err != nil:
			return entry{}, nil
		case info.IsDir() || info.Mode().IsRegular():
			at = entry{real: name, dir: info.IsDir(), size: info.Size()}
			continue
		case info.Mode()&fs.ModeSymlink == 0:
			return entry{}, nil // reading a pipe or a device could block for ever
		}
		if links++; links > maxSymlinks {
			return entry{}, errorf(CodeSymlinkLoop, "%s is a symbolic link that never reaches a file", r.display(start)).
				hint("remove the link, or point it at a real file")
		}
		target, err := fs.ReadLink(r.fsys, name)
		if err != nil {
			return entry{}, r.unreadable(name, err)
		}
		target = filepath.ToSlash(target)
		if path.IsAbs(target) {
			at = entry{real: ".", dir: true}
		}
		pending = append(strings.Split(target, "/"), pending...)
	}
	return at, nil
}

// exists reports whether name leads to a file.
func (r *Resolver) exists(name string) bool {
	found, _ := r.stat(name)
	return found.isFile()
}

func (r *Resolver) readBytes(name string, limit int64) ([]byte, error) {
	found, err := r.stat(name)
	if err != nil {
		return nil, err
	}
	if found.size > limit {
		return nil, errorf(CodeTooLarge, "%s is %d KiB, over the limit of %d KiB", r.display(name), found.size>>10, limit>>10).
			hint("split the file, or read the data at run time")
	}
	data, err := fs.ReadFile(r.fsys, name)
	if err != nil {
		return nil, r.unreadable(name, err)
	}
	return data, nil
}

// readText returns a file as UTF-8 with LF line ends and no byte-order mark. It refuses one
// that is too deep to parse.
func (r *Resolver) readText(name string, limit int64) ([]byte, error) {
	data, err := r.readBytes(name, limit)
	if err != nil {
		return nil, err
	}
	// The user's own files must be valid UTF-8, as the user can fix them. A package's must load as they do in Node.
	unmarked := encoding.UTF8Validator
	if r.packageDir(name) != "" {
		unmarked = transform.Nop
	}
	text, good, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	if err != nil {
		return nil, errorf(CodeEncoding, "the file is not valid UTF-8").
			in(diag.SpanAt(r.display(name), data, good, 1)).hint("save it as UTF-8")
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if err := checkDepth(r.display(name), text); err != nil {
		return nil, err
	}
	return text, nil
}

func (r *Resolver) unreadable(name string, err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err // its path is a real one
	}
	return errorf(CodeUnreadable, "cannot read %s: %v", r.display(name), err).hint("check the file's permissions")
}

// display names a file relative to the project.
func (r *Resolver) display(name string) string {
	if r.root == "." {
		return name
	}
	up := ""
	for dir := r.root; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name, dir); ok && (rest == "" || rest[0] == '/') {
			return path.Clean(up + "." + rest)
		}
		up += "../"
	}
	return path.Join(up, name)
}

// ancestors yields dir and each directory above it.
func ancestors(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}
