package cache

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func filesOf(t *testing.T, s *Store) (names []string, size int64) {
	t.Helper()
	err := filepath.WalkDir(s.dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		names, size = append(names, name), size+info.Size()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names, size
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestDamagedEntryIsAMissAndIsMadeAgain(t *testing.T) {
	damages := map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"one bit":   func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	}
	s, key, value := Open(t.TempDir()), KeyOf("k"), bytes.Repeat([]byte("value"), 100)
	s.Put(key, value)
	entry, _ := s.files.Get(s.id(key))
	id := fmt.Sprintf("%x", s.id(key))
	for _, name := range []string{s.files.OutputFile(entry.OutputID), filepath.Join(s.dir, id[:2], id+"-a")} {
		for how, damage := range damages {
			data, _ := os.ReadFile(name)
			write(t, name, string(damage(data)))
			var got []byte
			if s.Get(key, &got) {
				t.Errorf("%s, %s: it was a hit", name, how)
			}
			if s.Put(key, value); !s.Get(key, &got) || !bytes.Equal(got, value) {
				t.Errorf("%s, %s: it was not made again", name, how)
			}
		}
	}
}

func TestAnotherCompilerSharesNothing(t *testing.T) {
	dir, program := t.TempDir(), filepath.Join(t.TempDir(), "routec")
	openFor(write(t, program, "build 1"), dir).Put(KeyOf("k"), "value")
	var got string
	if openFor(write(t, program, "build 2"), dir).Get(KeyOf("k"), &got) {
		t.Error("another compiler got a hit")
	}
	if !openFor(write(t, program+"-copy", "build 1"), dir).Get(KeyOf("k"), &got) {
		t.Error("a copy of the compiler got a miss")
	}
}

func TestStoreStaysWithinItsLimitAndKeepsWhatIsUsed(t *testing.T) {
	s := Open(t.TempDir())
	s.limit = 1 << 20
	foreign := write(t, filepath.Join(s.dir, "00", "notes.txt"), "not the store's")
	s.Put(KeyOf("used"), "value")
	var got string
	for i := range 40 {
		names, size := filesOf(t, s)
		if size > s.limit {
			t.Fatalf("it holds %d bytes", size)
		}
		// Use is noted at most once an hour.
		for _, name := range names {
			if info, err := os.Stat(name); err == nil {
				_ = os.Chtimes(name, time.Time{}, info.ModTime().Add(-2*time.Hour))
			}
		}
		s.Get(KeyOf("used"), &got)
		s.Put(KeyOf(i), bytes.Repeat([]byte{byte(i)}, 60_000))
	}
	s.Put(KeyOf("huge"), make([]byte, s.limit/shares))
	var data []byte
	if _, err := os.Stat(foreign); err != nil || !s.Get(KeyOf("used"), &got) || !s.Get(KeyOf(39), &data) {
		t.Errorf("it deleted too much: %v", err)
	}
	if s.Get(KeyOf(0), &data) || s.Get(KeyOf("huge"), &data) {
		t.Error("it kept too much")
	}
}

func TestUnusableStoreKeepsNothing(t *testing.T) {
	gone := Open(t.TempDir())
	if err := os.RemoveAll(gone.dir); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*Store{gone, Open(write(t, filepath.Join(t.TempDir(), "file"), ""))} {
		var got string
		if s.Put(KeyOf("k"), "value"); s.Get(KeyOf("k"), &got) {
			t.Error("it was a hit")
		}
	}
}

// Writers replace the same keys, each time with a value that is one byte over and over.
func TestWritersThatAreKilledLeaveNoWrongValue(t *testing.T) {
	const keys, size, variable = 3, 200_000, "CACHE_TEST_WRITE_TO"
	if dir := os.Getenv(variable); dir != "" {
		for s, i := Open(dir), 0; i < 10_000; i++ {
			s.Put(KeyOf(i%keys), bytes.Repeat([]byte{byte(i)}, size))
			fmt.Println()
		}
		return
	}
	s := Open(t.TempDir())
	hits := 0
	read := func() {
		for key := range keys {
			var got []byte
			if s.Get(KeyOf(key), &got) {
				if hits++; len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Fatalf("key %d has a mixed or partial value", key)
				}
			}
		}
	}
	var writers []*exec.Cmd
	var progress []*bufio.Reader
	for range 3 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+filepath.Dir(s.dir))
		out, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		writers, progress = append(writers, writer), append(progress, bufio.NewReader(out))
	}
	for i, writer := range writers {
		for range 10 {
			_, _ = progress[i].ReadByte()
			read()
		}
		_ = writer.Process.Kill()
		_ = writer.Wait()
	}
	if read(); hits == 0 {
		t.Error("nothing was ever read")
	}
}
