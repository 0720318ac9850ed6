// Package audit works with the provenance of a finished build, target or package: it checks the files against it, signs it,
// and traces inputs to outputs. The format and its cryptography are in package provenance.
package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/provenance"
)

// VerifyOptions say what is checked besides the build's files.
type VerifyOptions struct {
	// Source, if set, is the project whose sources are compared too.
	Source *build.Project
	// Key, if set, is the PEM file of the public key that must have signed the provenance.
	Key string
	// Envelope is the file of the signature, if that is not in its usual place.
	Envelope string
	// AllowExtra passes files that no build wrote.
	AllowExtra bool
}

// Verification is what Verify found, as `routec verify --json` prints it.
type Verification struct {
	OK      bool                    `json:"ok"`
	Signed  bool                    `json:"signatureChecked"`
	Outputs []provenance.Difference `json:"outputs"`
	Sources []provenance.Difference `json:"sources,omitzero"`
	// Statement is what the files were compared with.
	Statement *provenance.Statement `json:"-"`
}

// Intact reports whether every file of the build itself is as it was written.
func (v *Verification) Intact() bool {
	return onlyExtra(v.Outputs)
}

// Verify compares the build, target or package at out with its provenance. With an error about the
// signature it still gives the files that differ.
func Verify(out string, o VerifyOptions) (*Verification, error) {
	s, err := openSubject(out)
	if err != nil {
		return nil, err
	}
	v, signature := &Verification{}, cmp.Or(o.Envelope, s.envelope())
	var unreadable, untrusted error
	v.Statement, _, unreadable = s.provenance()
	if o.Key != "" {
		untrusted = v.checkSignature(s, out, signature, o.Key)
	}
	if v.Statement == nil {
		return nil, unreadable
	}
	found, err := differences(s, v.Statement, signature)
	if err != nil {
		return nil, err
	}
	if v.Outputs = append(found, v.Outputs...); untrusted != nil {
		return v, untrusted
	}
	if o.Source != nil {
		if v.Sources, err = changedSources(v.Statement, o.Source); err != nil {
			return nil, err
		}
	}
	v.OK = len(v.Sources) == 0 && (len(v.Outputs) == 0 || o.AllowExtra && v.Intact())
	return v, nil
}

func (v *Verification) checkSignature(s subject, out, file, keyFile string) error {
	key, err := os.ReadFile(keyFile)
	if err != nil {
		return err
	}
	signature, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not signed: %s is missing", out, file)
	} else if err != nil {
		return err
	}
	contents, _ := s.signable() // Without a provenance there is nothing that the signature covers.
	err = provenance.Covers(signature, key, contents...)
	if errors.Is(err, provenance.ErrOtherContent) {
		if dir, isDir := s.(directory); isDir && v.takeSigned(dir, signature, key) {
			err = nil
		} else {
			err = fmt.Errorf("%w: %s has changed since, or this is the signature of another build or package", err, out)
		}
	}
	if err != nil {
		return fmt.Errorf("checking %s with %s: %w", file, keyFile, err)
	}
	v.Signed = true
	return nil
}

// takeSigned switches to the statement in the envelope, in place of the directory's own, which is then reported as one
// more file that differs. It returns false unless the envelope holds a statement of this kind of directory.
func (v *Verification) takeSigned(dir directory, envelope, key []byte) bool {
	content, _ := provenance.Open(envelope, key) // Without one, nothing parses.
	signed, err := provenance.Parse(content)
	if err != nil || signed.Scope == provenance.Packed || v.Statement != nil && v.Statement.Scope != signed.Scope {
		return false
	}
	file, _ := artifact.ProvenanceFiles(string(dir))
	difference := provenance.Difference{Path: filepath.Base(file), State: provenance.Changed}
	if !exists(file) {
		difference.State = provenance.Missing
	}
	v.Statement, v.Outputs = signed, []provenance.Difference{difference}
	return true
}

func onlyExtra(differences []provenance.Difference) bool {
	return !slices.ContainsFunc(differences, func(d provenance.Difference) bool { return d.State != provenance.Extra })
}

// NeedWholeBuild refuses the provenance of a target or a package for what needs the sources.
func NeedWholeBuild(statement *provenance.Statement, what string) error {
	if statement.Scope != provenance.Build {
		return fmt.Errorf("%s needs a whole build, such as dist: the provenance of a target or a package lists no sources", what)
	}
	return nil
}

// changedSources also finds the routes that were added since, which no recorded source has to import.
func changedSources(statement *provenance.Statement, project *build.Project) ([]provenance.Difference, error) {
	if err := NeedWholeBuild(statement, "--source"); err != nil {
		return nil, err
	}
	differences, err := statement.VerifySourcesIn(project.Resolver.FS())
	if err != nil {
		return nil, err
	}
	recorded := map[string]bool{}
	for _, source := range statement.Sources {
		recorded[source.Path] = true
	}
	// A root config that cannot be read has changed, and is listed already.
	_, tree, _ := project.Discover()
	for _, route := range tree.Routes {
		if !recorded[route.Source] {
			differences = append(differences, provenance.Difference{Path: route.Source, State: provenance.Extra})
		}
	}
	slices.SortFunc(differences, func(a, b provenance.Difference) int { return cmp.Compare(a.Path, b.Path) })
	return append([]provenance.Difference{}, differences...), nil
}
