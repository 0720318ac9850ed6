package convention

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func filesNamed(names string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name := range strings.FieldsSeq(names) {
		fsys[name] = &fstest.MapFile{}
	}
	return fsys
}

func TestWalkIgnoresWhatGitDoes(t *testing.T) {
	fsys := filesNamed(`p/src/cli/a.ts p/src/cli/a.gen.ts p/src/cli/keep.gen.ts p/src/cli/tmp/a.ts p/src/cli/x/tmp
		p/src/cli/x/local.ts p/src/cli/local.ts p/src/cli/{b}.ts p/src/cli/b.ts p/src/cli/#c.ts p/src/cli/old/a.ts
		p/src/cli/old/keep.ts p/src/cli/d1.ts p/src/cli/dx.ts p/src/scripts/top.ts p/src/scripts/deep/top.ts`)
	fsys[".gitignore"] = &fstest.MapFile{Data: []byte("\ufeff*.gen.ts\r\n# a.ts\r\ntmp/\r\np/src/scripts/top.ts  \r\n")}
	fsys["p/.gitignore"] = &fstest.MapFile{Data: []byte("!keep.gen.ts\n{b}.ts\n\\#c.ts\n**/old/**\n!**/old/keep.ts\nd[0-9].ts")}
	fsys["p/src/cli/.gitignore"] = &fstest.MapFile{Data: []byte("/local.ts\n")}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("git", "init", dir).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	listed, err := exec.Command("git", "-C", filepath.Join(dir, "p"), "ls-files", "--others", "--exclude-per-directory=.gitignore", "--exclude=.gitignore").Output()
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Fields(string(listed))
	got, problems := Walk(os.DirFS(dir), "p", Layout{})
	slices.Sort(got)
	if len(want) != 8 || !slices.Equal(got, want) || len(problems) > 0 {
		t.Errorf("got %v %s\ngit lists %v", got, problems, want)
	}
}

func TestWalkFollowsLinks(t *testing.T) {
	fsys := filesNamed("shared/tools/t.ts src/lib/x.ts src/state.ts")
	fsys["src/mcp/s"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../shared")}
	fsys["src/mcp/.#lock.ts"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("nobody@nowhere")}
	got, problems := Walk(fsys, ".", Layout{})
	if want := []string{"src/mcp/s/tools/t.ts", "src/state.ts"}; !slices.Equal(got, want) || len(problems) > 0 {
		t.Errorf("got %v %s, want %v", got, problems, want)
	}
}

func TestWalkRefusesLoops(t *testing.T) {
	for _, target := range []string{".", "a"} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, filesNamed("src/cli/x.ts")); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"a", "b"} {
			if err := os.Symlink(target, filepath.Join(dir, "src/cli", name)); err != nil {
				t.Fatal(err)
			}
		}
		_, problems := Walk(os.DirFS(dir), ".", Layout{})
		if codes(problems) != "error:unreadable-tree" || !strings.Contains(problems.String(), "symbolic links") {
			t.Errorf("a link to %q gives %s", target, problems)
		}
	}
}

func TestShippedFiles(t *testing.T) {
	fsys := filesNamed("k/SKILL.md k/SKILL.md~ k/.DS_Store k/BUILD.bazel k/scripts/__init__.py")
	got, _ := ShippedFiles(fsys, ".", "k")
	if want := []string{"k/SKILL.md", "k/scripts/__init__.py"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPrebuiltFiles(t *testing.T) {
	fsys := filesNamed("p/srv/main.py p/srv/lib/.env.sample p/srv/BUILD p/data/a.db p/data/b.txt secret")
	got, err := PrebuiltFiles(fsys, "p", []string{"./srv/", "data/*.db", "srv/main.py"})
	if want := []string{"data/a.db", "srv/lib/.env.sample", "srv/main.py"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	for _, pattern := range []string{"../secret", "/secret", ".", "missing", "["} {
		if got, err := PrebuiltFiles(fsys, "p", []string{pattern}); err == nil {
			t.Errorf("%q gives %v", pattern, got)
		}
	}
}
