package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
	gocache "github.com/rogpeppe/go-internal/cache"

	"github.com/routec/routec/compiler/internal/footprint"
)

// DirVariable moves the store.
const DirVariable = "ROUTEC_CACHE_DIR"

// A Store keeps values on disk, in the format of the go command's build cache. Processes share it without
// locks, and a value that was damaged or half written fails its checksum.
//
// No failure is reported: what cannot be read is made again, and what cannot be written is not kept.
// A nil Store keeps nothing.
type Store struct {
	files *gocache.Cache
	dir   string
	limit int64
	// compiler is part of every key.
	compiler string
}

// OpenDefault opens the user's store.
func OpenDefault() *Store {
	if dir := os.Getenv(DirVariable); dir != "" {
		return Open(dir)
	}
	home, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	return Open(filepath.Join(home, "routec", "build"))
}

// Open opens the store in dir for the running program.
func Open(dir string) *Store {
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	return openFor(program, dir)
}

func openFor(program, dir string) *Store {
	// The store deletes files, and dir may hold others. It is private, as it holds the user's code.
	dir, err := filepath.Abs(filepath.Join(dir, "v1"))
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	s := &Store{dir: dir, limit: sizeLimit}
	if s.files, err = gocache.Open(dir); err != nil {
		return nil
	}
	if s.compiler, err = s.identify(program); err != nil {
		return nil
	}
	return s
}

// identify hashes the compiler, since two development builds have the same version. It does so once for each file.
func (s *Store) identify(program string) (sum string, err error) {
	stamp, settled := footprint.Stamp(os.DirFS("/"), strings.TrimPrefix(program, "/"))
	key := KeyOf("compiler", stamp)
	if settled && s.Get(key, &sum) {
		return sum, nil
	}
	file, err := os.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := xxhash.New()
	size, err := io.Copy(hash, file)
	if sum = fmt.Sprint(size, hash.Sum64()); settled && err == nil {
		s.Put(key, sum)
	}
	return sum, err
}

func (s *Store) id(key Key) gocache.ActionID {
	return sha256.Sum256(append(key[:], s.compiler...))
}

// Get reads a value into a pointer, and reports whether there was one.
func (s *Store) Get(key Key, into any) bool {
	if s == nil {
		return false
	}
	data, _, err := s.files.GetBytes(s.id(key))
	return err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(into) == nil
}

// Put keeps a value in place of any that the key had.
func (s *Store) Put(key Key, value any) {
	var data bytes.Buffer
	if s == nil || gob.NewEncoder(&data).Encode(value) != nil || int64(data.Len()) > s.limit/shares {
		return
	}
	s.makeRoom(int64(data.Len()))
	old, missing := s.files.Get(s.id(key))
	content, _, err := s.files.Put(s.id(key), bytes.NewReader(data.Bytes()))
	if cmp.Or(missing, err) == nil && content != old.OutputID {
		_ = os.Remove(s.files.OutputFile(old.OutputID))
	}
}
