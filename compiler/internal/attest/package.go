package attest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/internal/output"
	"github.com/routec/routec/compiler/internal/sbom"
	"github.com/routec/routec/provenance"
)

// StatementOf gives the provenance among the files of a target or a package, and the name of its file.
func StatementOf(files output.Tree) (*provenance.Statement, string, error) {
	return statementUnder(files, "")
}

func statementUnder(files output.Tree, dir string) (*provenance.Statement, string, error) {
	name, _ := provenance.FilesIn(func(name string) bool { _, has := files[path.Join(dir, name)]; return has })
	name = path.Join(dir, name)
	file, found := files[name]
	if !found {
		return nil, "", errors.New(name + " is missing: it was removed, or an earlier routec made this")
	}
	statement, err := provenance.Parse(file.Data)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	return statement, name, nil
}

// CheckTarget refuses a target that is not as it was built, which a package's new provenance would hide.
// It takes the target's signature out of files: a package is signed as a whole, once it is made.
func CheckTarget(files output.Tree) error {
	statement, _, err := StatementOf(files)
	if err != nil {
		return err
	}
	_, envelope := statement.Files()
	delete(files, envelope)
	var lines []string
	for _, difference := range statement.Compare(files.Digests()) {
		lines = append(lines, fmt.Sprintf("\n  %-7s  %s", difference.State, difference.Path))
	}
	if len(lines) > 0 {
		return fmt.Errorf("the target is not as it was built, so build it again:%s", strings.Join(lines, ""))
	}
	return nil
}

// Packaging is what a package knows that its target did not.
type Packaging struct {
	Format string
	// Under is the folder of the package that holds the target's files, or "" if they are at its top.
	Under string
	// Version and Commit are empty unless the package is stamped.
	Version, Commit string
}

// Package replaces a target's provenance and SBOM among files by those of the package that they now are,
// at its top. An npm package that none of the remaining files holds is left out of both.
func Package(files output.Tree, p Packaging) error {
	statement, name, err := statementUnder(files, p.Under)
	if err != nil {
		return err
	}
	delete(files, name)
	statement.Scope, statement.Format, statement.Commit = provenance.Packed, p.Format, p.Commit
	statement.PluginVersion = cmp.Or(p.Version, statement.PluginVersion)

	inputs, held := map[string][]string{}, map[string]bool{}
	for _, out := range statement.Outputs {
		name := path.Join(p.Under, out.Path)
		if _, kept := files[name]; kept {
			inputs[name] = out.Inputs
			for _, purl := range out.Inputs {
				held[purl] = true
			}
		}
	}
	statement.Packages = slices.DeleteFunc(statement.Packages, func(pkg provenance.Package) bool { return !held[pkg.URL()] })

	name = path.Join(p.Under, provenance.Aside+sbom.File)
	if _, aside := files[name]; !aside {
		name = path.Join(p.Under, sbom.File)
	}
	bill, err := sbom.Narrow(files[name].Data, statement)
	if err != nil {
		return err
	}
	delete(files, name)
	addSBOM(files, bill)
	_, err = addStatement(files, files.Digests(), statement, inputs)
	return err
}
