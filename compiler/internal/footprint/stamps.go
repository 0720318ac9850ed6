package footprint

import (
	"encoding/binary"
	"io/fs"
	"maps"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// settling is how old a file's times must be before they are trusted. Within one tick of a file system's clock, which
// may be two seconds, the file can change again and keep the same times.
const settling = 2 * time.Second

// Stamps avoids reading files again, as git's index does: a sum of some files is reused while their inodes, sizes and
// times are the same. No program can set the time of an inode's last change. A nil Stamps knows nothing.
type Stamps struct {
	mutex   sync.Mutex
	earlier map[string]Stamped
	used    map[string]Stamped
	grown   bool
	// watched holds the sums of packages in a PollingFS.
	watched sync.Map // directory -> Stamped, with an epoch for its stamp
}

// Stamped is a sum, with the state of the files that it was taken from.
type Stamped struct {
	Stamp uint64
	Sum   string
}

// NewStamps starts from what an earlier Changes gave, which may be nil.
func NewStamps(earlier map[string]Stamped) *Stamps {
	return &Stamps{earlier: earlier, used: map[string]Stamped{}}
}

// Changes gives the sums that are in use, or nil if none is new since it was last called.
func (s *Stamps) Changes() map[string]Stamped {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.grown {
		return nil
	}
	s.grown = false
	return maps.Clone(s.used)
}

// Sum gives what compute does, which must depend only on the names and the content of files.
// It keeps no sum that came with an error.
func (s *Stamps) Sum(fsys fs.FS, key string, files []string, compute func() (string, error)) (string, error) {
	if s == nil {
		return compute()
	}
	stamp, settled := Stamp(fsys, files...)
	if !settled {
		return compute()
	}
	s.mutex.Lock()
	known, ok := s.used[key]
	if !ok {
		known = s.earlier[key]
	}
	s.mutex.Unlock()
	isNew := known.Stamp != stamp
	if isNew {
		sum, err := compute()
		if err != nil {
			return sum, err
		}
		known = Stamped{stamp, sum}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.used[key], s.grown = known, s.grown || isNew
	return known.Sum, nil
}

// A PollingFS itself notices, soon after, when a file in node_modules that was asked about has changed.
type PollingFS interface {
	// InstalledEpoch is new after each such change.
	InstalledEpoch() uint64
}

// Installed gives the result of compute, which must depend only on files in node_modules that it reads through fsys.
// With a PollingFS the result is reused until the next change, without even a stat of those files, of which a project
// may have tens of thousands.
func (s *Stamps) Installed(fsys fs.FS, dir string, compute func() (string, error)) (string, error) {
	polling, ok := fsys.(PollingFS)
	if s == nil || !ok {
		return compute()
	}
	epoch := polling.InstalledEpoch()
	if known, ok := s.watched.Load(dir); ok && known.(Stamped).Stamp == epoch {
		return known.(Stamped).Sum, nil
	}
	sum, err := compute()
	if err == nil {
		s.watched.Store(dir, Stamped{epoch, sum})
	}
	return sum, err
}

// LookAgain has Installed check each package once more, for a caller that cannot wait for the next poll.
func (s *Stamps) LookAgain() {
	s.watched.Clear()
}

// Stamp covers the state of some files. Equal stamps imply equal content only if no inode has changed within settling.
func Stamp(fsys fs.FS, files ...string) (stamp uint64, settled bool) {
	var state []byte
	latest := time.Now().Add(-settling).UnixNano()
	for _, name := range files {
		info, err := fs.Stat(fsys, name)
		if err != nil {
			return 0, false
		}
		inode, onDisk := info.Sys().(*syscall.Stat_t)
		if !onDisk || changeTime(inode) > latest {
			return 0, false
		}
		state = append(append(state, name...), 0)
		for _, field := range [...]int64{int64(inode.Ino), info.Size(), info.ModTime().UnixNano(), changeTime(inode)} {
			state = binary.LittleEndian.AppendUint64(state, uint64(field))
		}
	}
	return xxhash.Sum64(state), true
}
