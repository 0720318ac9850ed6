package audit

import (
	"os"
	"path/filepath"

	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/pack"
	"github.com/routec/routec/provenance"
)

// A subject is what is verified or signed: a build's or a target's directory, or a package.
type subject interface {
	// provenance gives the statement that it carries, and that file's bytes.
	provenance() (*provenance.Statement, []byte, error)
	compare(*provenance.Statement) ([]provenance.Difference, error)
	// signable lists the contents whose signature covers all of it. The first is the statement to sign.
	signable() ([][]byte, error)
	// parts are the files and directories that it consists of.
	parts(*provenance.Statement) []string
	// envelope is where its signature is, unless the user names another file.
	envelope() string
}

func openSubject(name string) (subject, error) {
	if _, err := os.Stat(name); err != nil {
		return nil, err
	}
	if statement, _ := artifact.ProvenanceFiles(name); pack.IsPackage(name) && !exists(statement) {
		return openPacked(name)
	}
	return directory(name), nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// A directory is a build, a target, or a package that was unpacked or installed.
type directory string

func (d directory) provenance() (*provenance.Statement, []byte, error) {
	return artifact.Statement(string(d))
}

func (d directory) compare(statement *provenance.Statement) ([]provenance.Difference, error) {
	return statement.Verify(string(d))
}

func (d directory) signable() ([][]byte, error) {
	_, content, err := d.provenance()
	return [][]byte{content}, err
}

func (d directory) parts(statement *provenance.Statement) []string {
	own, _ := artifact.ProvenanceFiles(string(d))
	parts := []string{own}
	for _, out := range statement.Outputs {
		parts = append(parts, filepath.Join(string(d), out.Path))
	}
	return parts
}

func (d directory) envelope() string {
	_, envelope := artifact.ProvenanceFiles(string(d))
	return envelope
}

// differences compares a subject with a statement. If the user keeps the signature among the files, it is not reported
// as extra.
func differences(s subject, statement *provenance.Statement, signature string) ([]provenance.Difference, error) {
	found, err := s.compare(statement)
	kept := []provenance.Difference{}
	for _, difference := range found {
		dir, isDir := s.(directory)
		if !isDir || difference.State != provenance.Extra || !samePlace(filepath.Join(string(dir), difference.Path), signature) {
			kept = append(kept, difference)
		}
	}
	return kept, err
}

// samePlace reports whether two paths name one entry of one directory. A link to a file is not that file.
func samePlace(a, b string) bool {
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}
