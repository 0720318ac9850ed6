//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A workspace is a directory in which a test edits files and runs Bazel.
type workspace struct {
	testing.TB
	dir string
	// flags go after each Bazel command that builds.
	flags []string
}

// try runs a program in the workspace, and returns its standard output and its error output.
func (w *workspace) try(program string, args ...string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Stdout, command.Stderr = w.dir, &out, &log
	err = command.Run()
	return out.String(), log.String(), err
}

// run returns the trimmed output of a program that must succeed.
func (w *workspace) run(program string, args ...string) string {
	w.Helper()
	stdout, stderr, err := w.try(program, args...)
	if err != nil {
		w.Fatalf("%s %s: %v\n%s%s", filepath.Base(program), strings.Join(args, " "), err, stdout, stderr)
	}
	return strings.TrimSpace(stdout)
}

func (w *workspace) commandLine(command string, args []string) []string {
	var startup []string
	// Other options would restart the server that a developer has in the checkout.
	if w.dir != checkout || inCI {
		startup = []string{"--max_idle_secs=900"}
		// A test's server is too short-lived to gain from Java's optimizing compiler. A benchmark keeps Bazel's defaults.
		if _, timed := w.TB.(*testing.B); !timed {
			startup = append(startup, "--host_jvm_args=-XX:TieredStopAtLevel=1")
		}
	}
	if command == "shutdown" || command == "clean" {
		return slices.Concat(startup, []string{command}, args)
	}
	// With paths as in the checkout's .bazelrc, every workspace has the same compiled Go.
	return slices.Concat(startup, []string{command, "--noshow_progress", "--experimental_output_paths=strip"}, w.flags, args)
}

// pathWithBazel gives a PATH whose `bazel` uses the tests' own server, with these flags after its command.
func (w *workspace) pathWithBazel(flags ...string) string {
	bin := &workspace{TB: w.TB, dir: w.TempDir()}
	// The script takes itself off PATH, or tools/bazel would take it for the machine's Bazel.
	words := w.commandLine(`"$1"`, append(flags, `"${@:2}"`))
	bin.write("bazel", "#!/bin/bash\nPATH=${PATH#*:} exec '"+bazelPath+"' "+strings.Join(words, " ")+"\n")
	bin.run("chmod", "+x", "bazel")
	return bin.dir + ":" + os.Getenv("PATH")
}

func (w *workspace) bazel(command string, args ...string) string {
	w.Helper()
	return w.run(bazelPath, w.commandLine(command, args)...)
}

// bazelFails returns all that a Bazel command printed, which must fail.
func (w *workspace) bazelFails(command string, args ...string) string {
	w.Helper()
	stdout, stderr, err := w.try(bazelPath, w.commandLine(command, args)...)
	if err == nil {
		w.Fatalf("bazel %s %s succeeded:\n%s%s", command, strings.Join(args, " "), stdout, stderr)
	}
	return stdout + stderr
}

func (w *workspace) gazelle(args ...string) {
	w.Helper()
	w.bazel("run", append([]string{"//:gazelle", "--"}, args...)...)
}

// A spawn is one entry of Bazel's execution log.
type spawn struct {
	Mnemonic      string
	TargetLabel   string
	Runner        string
	ListedOutputs []string
}

// String is short enough for a table: "Analyze count", "Bundle mcp/notes", "Graph".
func (s spawn) String() string {
	stage := strings.TrimPrefix(s.Mnemonic, "Routec")
	switch out := s.ListedOutputs[0]; stage {
	case "Analyze":
		return stage + " " + strings.TrimSuffix(path.Base(out), ".analysis.json")
	case "Bundle":
		_, entry, _ := strings.Cut(out, ".work/")
		return stage + " " + strings.TrimSuffix(entry, ".zip")
	case "Assemble", "Pack":
		return stage + " " + strings.TrimSuffix(strings.TrimSuffix(path.Base(out), ".zip"), ".digests.json")
	}
	return stage
}

// build returns every action that Bazel had to run or fetch from a cache.
func (w *workspace) build(args ...string) []spawn {
	w.Helper()
	return w.logged("build", args...)
}

// logged is build, for any Bazel command.
func (w *workspace) logged(command string, args ...string) []spawn {
	w.Helper()
	log := filepath.Join(w.TempDir(), "execution.json")
	w.bazel(command, append([]string{"--execution_log_json_file=" + log}, args...)...)
	var spawns []spawn
	for decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(log)))); ; {
		var next spawn
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return spawns
		} else if err != nil {
			w.Fatal(err)
		}
		spawns = append(spawns, next)
	}
}

func (w *workspace) path(name string) string {
	return filepath.Join(w.dir, name)
}

func (w *workspace) read(name string) string {
	w.Helper()
	data, err := os.ReadFile(w.path(name))
	if err != nil {
		w.Fatal(err)
	}
	return string(data)
}

func (w *workspace) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	check(os.WriteFile(w.path(name), []byte(text), 0o644))
}

func (w *workspace) replace(name, old, replacement string) {
	w.Helper()
	text := w.read(name)
	if !strings.Contains(text, old) {
		w.Fatalf("%s does not contain %q:\n%s", name, old, text)
	}
	w.write(name, strings.Replace(text, old, replacement, 1))
}

// forget deletes outputs, so that the next build must make them again.
func (w *workspace) forget(dir string) {
	w.Helper()
	w.run("chmod", "-R", "u+w", dir+"/")
	w.run("find", dir+"/", "-mindepth", "1", "-delete")
}

// files reads a directory, which must not be empty.
func (w *workspace) files(dir string) map[string]string {
	w.Helper()
	if !filepath.IsAbs(dir) {
		dir = w.path(dir)
	}
	files, fsys := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(fs.ReadFile(fsys, name)))
		}
		return err
	})
	if err != nil || len(files) == 0 {
		w.Fatalf("%s has %d files: %v", dir, len(files), err)
	}
	return files
}

// check and must are for the tests' own files, where a failure says nothing about routec.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
