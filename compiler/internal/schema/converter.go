package schema

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

const (
	zodCore = "zod/v4/core"
	zod3    = "zod/v3"
)

// converter finds a module that runtime/src/schema/library.ts asks for. The entry will import the
// same one from the project's directory, to check the schema against the contract.
func (s *session) converter(name string) target {
	if name == zodCore {
		return s.zodConverter()
	}
	resolver, specifier := s.scope.Resolver(), name
	found, err := resolver.Resolve(imports.Module{}, specifier, imports.Options{})
	if err != nil && name == zod3 {
		specifier = "zod" // Before 3.25 it has no other name.
		found, err = resolver.Resolve(imports.Module{}, specifier, imports.Options{})
	}
	var failure *imports.Error
	if errors.As(err, &failure) && failure.Code == imports.CodeMissingPackage {
		peer, _ := imports.SplitPackage(name)
		return s.fail(diag.Errorf(codeMissingPeer, diag.InFile("package.json"), "converting the schemas to JSON Schema needs a package that is not installed: %s", peer).
			WithHint("run `%s`; under Bazel, run Gazelle after that", resolver.AddCommand(peer)))
	}
	if err == nil && found.Module.Package == nil {
		err = fmt.Errorf("%s leads to %s, which is not in an installed package", specifier, found.Module.Path)
	}
	if err != nil {
		return s.fail(imports.Diagnose(err, diag.InFile("package.json")))
	}
	if s.converters == nil {
		s.converters = map[string]string{}
	}
	s.converters[name] = specifier
	return s.describeWhole(found.Module, "*")
}

// zodConverter is the route's own zod 4. Where only a dependency has zod, it is that one's.
func (s *session) zodConverter() target {
	resolver := s.scope.Resolver()
	found, err := resolver.Resolve(s.scope.Root.Module, zodCore, imports.Options{})
	if err != nil && s.engine != nil {
		if used := cmp.Or(s.firstZod, s.engine.seenZod); used != nil {
			found, err = resolver.Resolve(*used, zodCore, imports.Options{})
		}
	}
	if err == nil && !esm.IsZod(found.Module) {
		err = fmt.Errorf("%s leads to %s, which is not in the zod package", zodCore, found.Module.Path)
	}
	if err != nil {
		return s.fail(imports.Diagnose(err, diag.InFile(s.scope.Root.Path)))
	}
	s.zodVersion = found.Module.Package.Version
	return s.describeWhole(found.Module, "*")
}

func (s *session) fail(problem diag.Diagnostic) target {
	return s.describe(esm.Target{}, diag.List{problem})
}
