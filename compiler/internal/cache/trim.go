package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	sizeLimit = 1 << 30
	// The store is measured each time that one of this many shares of its limit has been written.
	// No value may be larger than a share.
	shares = 8
	// blockSize is the least room that a file takes.
	blockSize = 4096
	// tallyFile grows by a byte for each block written. Appending needs no lock, and outlasts a kill.
	tallyFile = "written"
)

func blocks(size int64) int64 {
	return (size + blockSize - 1) / blockSize
}

// makeRoom keeps the store within its limit although a value of this size is added.
func (s *Store) makeRoom(size int64) {
	tally, err := os.OpenFile(filepath.Join(s.dir, tallyFile), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	if err != nil {
		return
	}
	defer tally.Close()
	share := s.limit / shares
	_, _ = tally.Write(make([]byte, blocks(size)+1)) // One more is for the file that names it.
	if info, err := tally.Stat(); err != nil || info.Size() > blocks(share) {
		// Leave room for two shares: one for this value, and one for those that are written before the next trim.
		s.trim(s.limit - 2*share)
		_ = tally.Truncate(0)
	}
}

// trim deletes the files that were used longest ago, until the rest fit in size.
func (s *Store) trim(size int64) {
	type file struct {
		name string
		fs.FileInfo
	}
	var files []file
	names, _ := fs.Glob(os.DirFS(s.dir), "??/*-[ad]")
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(s.dir, name)); err == nil {
			files = append(files, file{name, info})
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files {
		if size -= blocks(f.Size()) * blockSize; size < 0 {
			_ = os.Remove(filepath.Join(s.dir, f.name))
		}
	}
}
