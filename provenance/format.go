package provenance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://slsa.dev/provenance/v1"
)

// buildTypes, by Scope, are also the versions of what routec puts in the predicate's open fields.
var buildTypes = []string{
	Build:  "https://github.com/routec/routec/build/v1",
	Target: "https://github.com/routec/routec/target/v1",
	Packed: "https://github.com/routec/routec/package/v1",
}

// document is the Statement as in-toto spells it. These are plain structs because in-toto's own
// types are protobuf messages, whose JSON varies its whitespace on purpose.
type document struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     struct {
		BuildDefinition buildDefinition `json:"buildDefinition"`
		RunDetails      runDetails      `json:"runDetails"`
	} `json:"predicate"`
}

type buildDefinition struct {
	BuildType          string `json:"buildType"`
	ExternalParameters struct {
		Plugin  string   `json:"plugin"`
		Version string   `json:"version"`
		Targets []string `json:"targets"`
		Format  string   `json:"format,omitempty"`
		Commit  string   `json:"commit,omitempty"`
	} `json:"externalParameters"`
	InternalParameters struct {
		GraphHash string `json:"graphHash"`
	} `json:"internalParameters"`
	ResolvedDependencies []resource `json:"resolvedDependencies"`
}

type runDetails struct {
	Builder struct {
		ID      string `json:"id"`
		Version struct {
			Routec string `json:"routec"`
		} `json:"version"`
	} `json:"builder"`
}

type resource struct {
	Name        string      `json:"name,omitempty"`
	URI         string      `json:"uri,omitempty"`
	Digest      digestSet   `json:"digest,omitzero"`
	Annotations annotations `json:"annotations,omitzero"`
}

type digestSet struct {
	SHA256 string `json:"sha256"`
}

type annotations struct {
	Inputs      []string `json:"inputs,omitempty"`
	DerivedFrom string   `json:"derivedFrom,omitempty"`
	License     string   `json:"license,omitempty"`
}

// Encode gives the contents of StatementFile. It keeps the order of the statement's lists.
func (s *Statement) Encode() ([]byte, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	doc := document{Type: statementType, PredicateType: predicateType}
	for _, out := range s.Outputs {
		doc.Subject = append(doc.Subject, resource{
			Name: out.Path, Digest: digestSet{out.SHA256},
			Annotations: annotations{Inputs: out.Inputs, DerivedFrom: out.DerivedFrom},
		})
	}
	build := &doc.Predicate.BuildDefinition
	build.BuildType = buildTypes[s.Scope]
	build.ExternalParameters.Plugin = s.Plugin
	build.ExternalParameters.Version = s.PluginVersion
	build.ExternalParameters.Targets = s.Targets
	build.ExternalParameters.Format = s.Format
	build.ExternalParameters.Commit = s.Commit
	build.InternalParameters.GraphHash = s.GraphHash
	for _, source := range s.Sources {
		build.ResolvedDependencies = append(build.ResolvedDependencies, resource{Name: source.Path, Digest: digestSet{source.SHA256}})
	}
	for _, pkg := range s.Packages {
		build.ResolvedDependencies = append(build.ResolvedDependencies,
			resource{Name: pkg.Name, URI: pkg.URL(), Digest: digestSet{pkg.SHA256}, Annotations: annotations{License: pkg.License}})
	}
	doc.Predicate.RunDetails.Builder.ID = s.Builder
	doc.Predicate.RunDetails.Builder.Version.Routec = s.CompilerVersion

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(doc)
	return out.Bytes(), err
}

// Parse reads the contents of StatementFile. It refuses an output's path that leads outside the artifact.
func Parse(data []byte) (*Statement, error) {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("not an in-toto statement: %w", err)
	}
	if doc.Type != statementType || doc.PredicateType != predicateType {
		return nil, errors.New("not an in-toto v1 statement with a SLSA v1 predicate")
	}
	build, builder := doc.Predicate.BuildDefinition, doc.Predicate.RunDetails.Builder
	scope := Scope(slices.Index(buildTypes, build.BuildType))
	if scope < 0 {
		return nil, fmt.Errorf("the build type is %q, and this routec reads %q: another tool or a newer routec wrote it", build.BuildType, buildTypes[Build])
	}
	s := &Statement{
		Builder: builder.ID, CompilerVersion: builder.Version.Routec,
		Plugin: build.ExternalParameters.Plugin, PluginVersion: build.ExternalParameters.Version,
		Targets: build.ExternalParameters.Targets, GraphHash: build.InternalParameters.GraphHash,
		Scope: scope, Format: build.ExternalParameters.Format, Commit: build.ExternalParameters.Commit,
	}
	for _, r := range doc.Subject {
		s.Outputs = append(s.Outputs, Output{Path: r.Name, SHA256: r.Digest.SHA256, Inputs: r.Annotations.Inputs, DerivedFrom: r.Annotations.DerivedFrom})
	}
	for _, r := range build.ResolvedDependencies {
		if r.URI == "" {
			s.Sources = append(s.Sources, Source{Path: r.Name, SHA256: r.Digest.SHA256})
			continue
		}
		_, escaped, _ := strings.Cut(r.URI, "@")
		version, err := url.QueryUnescape(escaped)
		pkg := Package{Name: r.Name, Version: version, License: r.Annotations.License, SHA256: r.Digest.SHA256}
		if err != nil || pkg.URL() != r.URI {
			return nil, fmt.Errorf("%q is not the package URL of the npm package %q", r.URI, r.Name)
		}
		s.Packages = append(s.Packages, pkg)
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return s, nil
}

var leadingUps = regexp.MustCompile(`^(\.\./)+`)

func isSHA256(text string) bool {
	return len(text) == 64 && strings.Trim(text, "0123456789abcdef") == ""
}

func (s *Statement) validate() error {
	if len(s.Outputs) == 0 {
		return errors.New("the statement lists no outputs")
	}
	if s.Scope < Build || s.Scope > Packed {
		return errors.New("the statement has no known scope")
	}
	seen := map[string]bool{}
	for _, out := range s.Outputs {
		switch {
		case !isInside(out.Path):
			return fmt.Errorf("the output path %q is not a plain path inside the artifact", out.Path)
		case seen[out.Path]:
			return fmt.Errorf("the output %q is listed twice", out.Path)
		case !isSHA256(out.SHA256):
			return fmt.Errorf("the output %q has no SHA-256", out.Path)
		}
		seen[out.Path] = true
	}
	for _, source := range s.Sources {
		if !isInside(leadingUps.ReplaceAllString(source.Path, "")) {
			return fmt.Errorf("the source path %q is not a plain path from the project", source.Path)
		}
		if !isSHA256(source.SHA256) {
			return fmt.Errorf("the source %q has no SHA-256", source.Path)
		}
	}
	return nil
}

// isInside also reads backslashes as Windows would, so a statement means the same everywhere.
func isInside(name string) bool {
	return name != "." && fs.ValidPath(strings.ReplaceAll(name, `\`, "/"))
}
