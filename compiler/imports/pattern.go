package imports

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Expand returns the specifiers that a Pattern in from can become: one for each
// code or JSON file that fits it, in order. Something computed stands for part
// of one name, never for a slash.
func (r *Resolver) Expand(from Module, pattern Pattern) []string {
	const computed = "\x00"
	base := r.directory(from)
	specifiers := []string{""}
	segments := strings.Split(strings.Join(pattern.Parts, computed), "/")
	for i, segment := range segments {
		names := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(segment, "?")), computed, ".*") + "$")
		var next []string
		for _, prefix := range specifiers {
			if i < len(segments)-1 && !strings.Contains(segment, computed) {
				next = append(next, prefix+segment+"/")
				continue
			}
			entries, _ := fs.ReadDir(r.fsys, path.Join(base, prefix))
			for _, entry := range entries {
				next = append(next, spellings(prefix, entry, names, i == len(segments)-1)...)
			}
		}
		specifiers = next
	}
	return specifiers
}

// spellings returns the ways to write a directory entry that fit names.
func spellings(prefix string, entry fs.DirEntry, names *regexp.Regexp, last bool) []string {
	name := entry.Name()
	if name[0] == '.' || name == "node_modules" || entry.IsDir() == last {
		return nil
	}
	if !last {
		if names.MatchString(name) {
			return []string{prefix + name + "/"}
		}
		return nil
	}
	ext := path.Ext(name)
	if !IsCode(name) && ext != ".json" || IsDeclaration(name) || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") {
		return nil
	}
	forms := []string{name, stem(name)}
	if ext == ".ts" || ext == ".tsx" {
		forms = append(forms, stem(name)+".js")
	}
	var fitting []string
	for _, form := range forms {
		if names.MatchString(form) {
			fitting = append(fitting, prefix+form)
		}
	}
	return fitting
}
