package audit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/routec/routec/compiler/internal/attest"
	"github.com/routec/routec/compiler/internal/digest"
	"github.com/routec/routec/compiler/internal/pack"
	"github.com/routec/routec/provenance"
)

// envelopeSuffix names a package's signature, which lies beside it so that the package's bytes never change.
const envelopeSuffix = ".dsse.json"

// A packed is a file of `routec pack`, or an image's layout directory.
type packed struct {
	name string
	*pack.Opened
}

func openPacked(name string) (subject, error) {
	opened, err := pack.Open(name)
	if err != nil {
		return nil, err
	}
	// Any other file beside the layout is a stray. Otherwise a plugin's directory would verify once someone had copied
	// a signed image into it.
	entries, _ := os.ReadDir(name) // A file has none.
	for _, entry := range entries {
		if !slices.Contains([]string{"blobs", "index.json", "oci-layout"}, entry.Name()) {
			opened.Strays = append(opened.Strays, entry.Name())
		}
	}
	return &packed{name, opened}, nil
}

func (p *packed) provenance() (*provenance.Statement, []byte, error) {
	statement, file, err := attest.StatementOf(p.Files)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p.name, err)
	}
	return statement, p.Files[file].Data, nil
}

// compare takes a link or a second entry in place of a listed file for a change of it.
func (p *packed) compare(statement *provenance.Statement) ([]provenance.Difference, error) {
	sums := p.Files.Digests()
	for _, name := range p.Strays {
		sums[name] = ""
	}
	found := statement.Compare(sums)
	// Compare ignores the statement and the envelope, so check those here. A package must hold the statement, and no
	// envelope.
	file, envelope := statement.Files()
	if sums[file] == "" {
		found = append(found, provenance.Difference{Path: file, State: provenance.Changed})
	}
	if _, has := sums[envelope]; has {
		found = append(found, provenance.Difference{Path: envelope, State: provenance.Extra})
	}
	slices.SortFunc(found, func(a, b provenance.Difference) int { return cmp.Compare(a.Path, b.Path) })
	return found, nil
}

// signable does not offer the statement inside the package, which says nothing of the files' modes or of an image's
// base and entry point. The statement to sign has two subjects: the whole package, and that inner statement. The second
// keeps the signature valid for the files once they are unpacked.
func (p *packed) signable() ([][]byte, error) {
	statement, content, err := p.provenance()
	if err != nil {
		return nil, err
	}
	var wholes [][]byte
	if p.Manifest != nil {
		wholes = append(wholes, p.Manifest)
	}
	if info, err := os.Stat(p.name); err != nil || !info.IsDir() {
		data, err := os.ReadFile(p.name)
		if err != nil {
			return nil, err
		}
		wholes = append(wholes, data)
	}
	file, _ := statement.Files()
	statement.Outputs = []provenance.Output{
		{Path: statement.Plugin + "." + p.Format, SHA256: digest.Bytes(wholes[0])},
		{Path: file, SHA256: digest.Bytes(content)},
	}
	outer, err := statement.Encode()
	return append([][]byte{outer}, wholes...), err
}

func (p *packed) parts(*provenance.Statement) []string {
	return []string{p.name}
}

func (p *packed) envelope() string {
	name := filepath.Clean(p.name)
	if base := filepath.Base(name); base == "." || base == ".." {
		name, _ = filepath.Abs(name) // The package was just read from there.
	}
	return name + envelopeSuffix
}
