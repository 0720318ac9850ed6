package output

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestReplaceSwapsOrKeeps(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "dist")
	good := Tree{"bin/run": {Data: []byte("2"), Executable: true}, "a": {Data: []byte("3")}}
	for _, tree := range []Tree{{"stale": {Data: []byte("1")}}, good} {
		if err := tree.Replace(dir); err != nil {
			t.Fatal(err)
		}
	}
	for _, bad := range []Tree{{"../escape": {}}, {"x": {}, "x/y": {}}} {
		if bad.Replace(dir) == nil {
			t.Errorf("wrote %v", bad.Paths())
		}
	}
	if got, err := Read(dir); err != nil || !reflect.DeepEqual(got, good) {
		t.Errorf("got %v, %v", got, err)
	}
	if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
		t.Errorf("left %v behind", beside)
	}
}
