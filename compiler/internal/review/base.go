package review

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
)

// git runs a command in dir, and gives its output as it is.
func git(dir string, args ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.String()))
	}
	return string(out), err
}

// mergeBase gives the commit at which HEAD left ref, so that later changes on ref are not blamed on this branch.
func mergeBase(dir, ref string) (string, error) {
	answer, err := git(dir, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return "", fmt.Errorf("--base needs git and a repository: %w", err)
	}
	shallow := strings.TrimSpace(answer) == "true"
	commit, err := git(dir, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil && shallow {
		return "", fmt.Errorf("%q is not in this shallow clone. %s", ref, fetchAdvice(dir, ref, true))
	} else if err != nil {
		return "", fmt.Errorf("git does not know the ref %q. %s", ref, fetchAdvice(dir, ref, false))
	}
	base, err := git(dir, "merge-base", "HEAD", strings.TrimSpace(commit))
	if err != nil && shallow {
		return "", fmt.Errorf("the merge base of HEAD and %q is not in this shallow clone. %s", ref, fetchAdvice(dir, ref, true))
	} else if err != nil {
		return "", fmt.Errorf("HEAD and %q have no commit in common", ref)
	}
	return strings.TrimSpace(base), nil
}

// fetchAdvice gives a refspec, because a clone of one branch would fetch another without naming it.
func fetchAdvice(dir, ref string, shallow bool) string {
	remotes, _ := git(dir, "remote")
	remote, branch, _ := strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
	refspec := branch + ":refs/remotes/" + remote + "/" + branch
	switch {
	case branch != "" && slices.Contains(strings.Fields(remotes), remote):
	case strings.ContainsAny(ref, "~^") || strings.HasPrefix(ref, "HEAD"):
		remote, refspec = "origin", ""
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		remote, refspec = "origin", ref
	default:
		remote, refspec = "origin", ref+":"+ref
	}
	fetch := diag.ShellWord(remote)
	if refspec != "" {
		fetch += " " + diag.ShellWord(refspec)
	}
	if !shallow {
		return "Check its spelling, or fetch it:\n  git fetch " + fetch
	}
	return "Fetch it with its history:\n  git fetch --unshallow " + fetch + "\nIn GitHub Actions, give actions/checkout `fetch-depth: 0`."
}

// contractAt reads dir's contract as of a commit. It is nil if there was none.
func contractAt(dir, commit string) (*contract.Contract, error) {
	listed, err := git(dir, "ls-tree", commit, "--", contract.File)
	if err != nil || listed == "" {
		return nil, err
	}
	content, err := git(dir, "cat-file", "blob", commit+":./"+contract.File)
	if err != nil {
		return nil, err
	}
	return contract.Parse(contract.File+" at "+commit[:12], []byte(content))
}
