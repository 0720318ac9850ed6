// Package links_test checks the links between the repository's Markdown files.
package links_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestEveryRelativeLinkResolves(t *testing.T) {
	for _, link := range brokenLinks(t, os.DirFS("../..")) {
		t.Errorf("%s leads nowhere", link)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"docs/a.md": {Data: []byte("# `oauth()` and [more](../b.md)\n## Limits\n## Limits\n[bad](#gone) ![bad](gone.png)")},
		"b.md": {Data: []byte("[ok](docs/a.md#oauth-and-more) [ok](docs/a.md#limits-1) [ok](docs) [ok](https://example.com/x)\n" +
			"`[code](gone.md)`\n\n| Table |\n|---|\n| [bad](docs/a.md#limits-2) |")},
	}
	want := []string{"b.md: docs/a.md#limits-2", "docs/a.md: #gone", "docs/a.md: gone.png"}
	if got := brokenLinks(t, files); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type page struct {
	links, anchors []string
}

func brokenLinks(t *testing.T, files fs.FS) []string {
	pages := readPages(t, files)
	var broken []string
	for name, from := range pages {
		for _, link := range from.links {
			if !resolves(files, pages, name, link) {
				broken = append(broken, name+": "+link)
			}
		}
	}
	slices.Sort(broken)
	return broken
}

func resolves(files fs.FS, pages map[string]page, from, link string) bool {
	address, err := url.Parse(link)
	if err != nil {
		return false
	}
	if address.IsAbs() {
		return true
	}
	target := from
	if address.Path != "" {
		target = path.Join(path.Dir(from), address.Path)
	}
	if to, isPage := pages[target]; isPage && address.Fragment != "" {
		return slices.Contains(to.anchors, address.Fragment)
	}
	_, err = fs.Stat(files, target)
	return err == nil
}

// skippedFolder matches the folders that hold installed packages, build outputs, caches and fixtures.
var skippedFolder = regexp.MustCompile(`^(\..+|node_modules|dist|testdata)$`)

func readPages(t *testing.T, files fs.FS) map[string]page {
	pages := map[string]page{}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skippedFolder.MatchString(entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		source, err := fs.ReadFile(files, name)
		pages[name] = parsePage(source)
		return err
	})
	if err != nil || len(pages) == 0 {
		t.Fatalf("read %d pages: %v", len(pages), err)
	}
	return pages
}

func parsePage(source []byte) page {
	var parsed page
	seen := map[string]int{}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	for _, node := range descendants(document) {
		switch node := node.(type) {
		case *ast.Link:
			parsed.links = append(parsed.links, string(node.Destination))
		case *ast.Image:
			parsed.links = append(parsed.links, string(node.Destination))
		case *ast.Heading:
			anchor := anchorOf(node, source)
			seen[anchor]++
			if repeats := seen[anchor] - 1; repeats > 0 {
				anchor = fmt.Sprintf("%s-%d", anchor, repeats)
			}
			parsed.anchors = append(parsed.anchors, anchor)
		}
	}
	return parsed
}

var punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)

// anchorOf follows GitHub's rule. goldmark's own ids differ from it, as for a heading with an underscore.
func anchorOf(heading *ast.Heading, source []byte) string {
	var title []byte
	for _, node := range descendants(heading) {
		if part, isText := node.(*ast.Text); isText {
			title = append(title, part.Value(source)...)
		}
	}
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(title)), ""), " ", "-")
}

func descendants(parent ast.Node) []ast.Node {
	var nodes []ast.Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(append(nodes, child), descendants(child)...)
	}
	return nodes
}
