package provenance

import (
	"path"
	"slices"
	"strings"
)

// The files at the top of an artifact that describe it, and so are not part of what is described.
const (
	StatementFile = "provenance.intoto.json"
	EnvelopeFile  = "provenance.dsse.json"
)

// Aside starts the names of both files in a target to which the project ships a file of either name.
const Aside = "routec."

// FilesIn gives the names of the statement and of its envelope in an artifact, where has tells which files it has.
func FilesIn(has func(name string) bool) (statement, envelope string) {
	if has(Aside + StatementFile) {
		return Aside + StatementFile, Aside + EnvelopeFile
	}
	return StatementFile, EnvelopeFile
}

// Files gives the names of the statement and of its envelope, at the top of what it describes.
func (s *Statement) Files() (statement, envelope string) {
	taken := slices.ContainsFunc(s.Outputs, func(out Output) bool { return Takes(out.Path, StatementFile, EnvelopeFile) })
	return FilesIn(func(string) bool { return taken && s.Scope != Build })
}

// Takes reports whether a file, or its top folder, would collide with one of the names, even on a file system that
// ignores case.
func Takes(file string, names ...string) bool {
	top, _, _ := strings.Cut(file, "/")
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(top, name) })
}

// EnvelopeOf gives the path of the envelope for the path of a build's statement or of one of its targets'.
// For any other path it gives "".
func EnvelopeOf(file string) string {
	dir, name := path.Split(file)
	if strings.Count(dir, "/") > 1 || strings.TrimPrefix(name, Aside) != StatementFile {
		return ""
	}
	return strings.TrimSuffix(file, StatementFile) + EnvelopeFile
}
