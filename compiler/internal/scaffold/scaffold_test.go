package scaffold

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/routec/routec/compiler/internal/fixture"
)

func TestNameFor(t *testing.T) {
	for dir, want := range map[string]string{
		"a/My Tools_2/": "my-tools-2", "it's'); x('": "it-s-x", "日本": "tools", strings.Repeat("ab-", 20): strings.Repeat("ab-", 9) + "ab",
	} {
		if got := NameFor(dir); got != want {
			t.Errorf("%q gives %q, want %q", dir, got, want)
		}
	}
}

func TestNewProjectsGetTheTestedVersions(t *testing.T) {
	files, err := Project{Name: "p", Template: Templates[0], Bazel: &Source{Dir: "d"}}.Files()
	if err != nil {
		t.Fatal(err)
	}
	own := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(fixture.Root(), name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var scaffolded, tested struct{ Dependencies, DevDependencies map[string]string }
	if json.Unmarshal(files["package.json"].Data, &scaffolded) != nil || json.Unmarshal(own("package.json"), &tested) != nil {
		t.Fatal("a package.json does not parse")
	}
	maps.Copy(scaffolded.Dependencies, scaffolded.DevDependencies)
	for name, version := range scaffolded.Dependencies {
		if version != tested.DevDependencies[name] {
			t.Errorf("%s is %s, and the tests use %s", name, version, tested.DevDependencies[name])
		}
	}
	for line := range strings.Lines(string(files["MODULE.bazel"].Data) + string(files[".bazelversion"].Data)) {
		isVersion := strings.Contains(line, "version = ") || line[0] >= '0' && line[0] <= '9'
		if isVersion && !strings.Contains(string(own("MODULE.bazel"))+string(own(".bazelversion")), line) {
			t.Errorf("the repository does not use %s", line)
		}
	}
}

// The service template is examples/orders with other tools. To change what they share, change the example and copy it.
func TestServiceIsTheExample(t *testing.T) {
	service, err := FindTemplate("service")
	if err != nil {
		t.Fatal(err)
	}
	files, err := Project{Name: "orders", Template: service}.Files()
	if err != nil {
		t.Fatal(err)
	}
	asExample := strings.NewReplacer(
		"/main/", "/shop/", `"0.1.0"`, `"1.0.0"`, "notes:", "orders:",
		"'Keeps notes.'", `"Places, finds and exports a shop's orders."`,
	)
	for name, file := range files {
		if strings.Contains(name, "notes") || name == "src/db/schema.ts" || name == ".gitignore" {
			continue
		}
		want, err := os.ReadFile(filepath.Join(fixture.Root(), "examples/orders", asExample.Replace(name)))
		if err != nil || asExample.Replace(string(file.Data)) != string(want) {
			t.Errorf("the template's %s differs from the example's (%v)", name, err)
		}
	}
}
