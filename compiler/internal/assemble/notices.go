package assemble

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/routec/routec/compiler/internal/output"
)

// NoticesFile keeps the licences of the bundled packages, whose own files do not ship.
const NoticesFile = "THIRD_PARTY_NOTICES.txt"

func notices(packages []output.Package) []byte {
	text := []byte("This directory holds code from the following npm packages.\n")
	for _, pkg := range packages {
		text = fmt.Appendf(text, "\n%s\n%s@%s\nLicence: %s\n", strings.Repeat("=", 72), pkg.Name, pkg.Version, cmp.Or(pkg.License, "not stated"))
		if pkg.Notice != "" {
			text = fmt.Appendf(text, "\n%s\n", strings.TrimSpace(pkg.Notice))
		}
	}
	return text
}
