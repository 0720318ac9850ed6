package convention

import (
	"slices"
	"strings"
	"testing"
)

// A project of the first release may keep private files in any other folder.
func TestLaterKindsClaimNoFileUnlessEnabled(t *testing.T) {
	released := strings.Fields("tool resource prompt app auth entry view cli script event-route provider state skill")
	for _, spec := range Specs() {
		if !slices.Contains(released, string(spec.Kind)) && spec.Form != Derived && !spec.OptIn && !spec.isMarked() {
			t.Errorf("the kind %s must be OptIn, or have a file that starts with +", spec.Kind)
		}
	}
}

func TestEachKindIsWhollyDeclared(t *testing.T) {
	for _, spec := range Specs() {
		if first := findSpec(func(s *Spec) bool { return s.Prefix == spec.Prefix || s.Order == spec.Order }); first != spec {
			t.Errorf("%s has the prefix or the order of %s", spec.Kind, first.Kind)
		}
		if slices.Contains([]string{spec.Noun, spec.Workbench.One, spec.Workbench.Many, spec.Workbench.Icon}, "") {
			t.Errorf("%s lacks a noun, a label or an icon", spec.Kind)
		}
		for _, key := range spec.AllKeys() {
			if key.Doc == "" {
				t.Errorf("the key %s of %s is not documented", key.Name, spec.Kind)
			}
		}
	}
}
