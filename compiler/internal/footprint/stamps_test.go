package footprint

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestStampsSpareReadingOnlyAnUntouchedFile(t *testing.T) {
	dir, stamps, reads := t.TempDir(), NewStamps(nil), 0
	name, long := filepath.Join(dir, "file"), time.Unix(1e9, 0)
	// The size and the time of modification never change, as when a tool restores them.
	save := func(text string) {
		if os.WriteFile(name, []byte(text), 0o644) != nil || os.Chtimes(name, long, long) != nil {
			t.Fatal("cannot save")
		}
	}
	want := func(text string, wantReads int) {
		t.Helper()
		got, _ := stamps.Sum(os.DirFS(dir), "key", []string{"file"}, func() (string, error) {
			reads++
			data, err := os.ReadFile(name)
			return string(data), err
		})
		if got != text || reads != wantReads {
			t.Errorf("got %q after %d reads, want %q after %d", got, reads, text, wantReads)
		}
	}
	save("a")
	want("a", 1)
	want("a", 2) // It has not settled.
	time.Sleep(settling)
	want("a", 3)
	stamps = NewStamps(stamps.Changes())
	want("a", 3)
	save("b")
	time.Sleep(settling)
	want("b", 4)
}
