package scaffold

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Source is where a Bazel module gets routec, which is in no registry: a directory, or a commit of a git remote.
type Source struct {
	Dir            string
	Remote, Commit string
}

// FindSource reads a directory or a git URL. With neither, it looks for the clone that this program was compiled in.
func FindSource(from string) (*Source, error) {
	if from == "" {
		_, file, _, _ := runtime.Caller(0)
		if from = filepath.Join(filepath.Dir(file), "../../.."); !filepath.IsAbs(from) || !isModule(from) {
			return nil, errors.New("say where Bazel gets routec: pass --from with a git URL, or with the directory of a clone or of the source archive")
		}
	}
	if isModule(from) {
		dir, err := filepath.Abs(from)
		return &Source{Dir: dir}, err
	}
	listed, err := exec.Command("git", "ls-remote", "--exit-code", "--", from, "HEAD").Output()
	if err != nil {
		return nil, fmt.Errorf("%s is neither a directory with routec's sources nor a git repository that can be read", from)
	}
	commit, _, _ := strings.Cut(string(listed), "\t")
	return &Source{Remote: from, Commit: commit}, nil
}

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "rules", "defs.bzl"))
	return err == nil
}
