package contract

import (
	"fmt"
	"slices"
	"strings"
)

// Format 2 holds all that format 1 does. So to compare the two, the format 2 contract is cut down to what format 1
// records. When both are of format 2, Format1Hash is ignored: it may vary with line endings, and it can be forged.

// inFormat1 gives the contract as format 1 would record it. A capability keeps its Facts if whole returns true for its
// id.
func (c *Contract) inFormat1(whole func(id string) bool) *Contract {
	old := *c
	old.BundleFacts = BundleFacts{}
	old.Opaque = slices.DeleteFunc(slices.Clone(c.Opaque), func(id string) bool { return strings.HasPrefix(id, filePrefix) })
	if len(old.Opaque) == 0 && len(c.Opaque) > 0 {
		old.Completeness = Proven
	}
	old.Servers, old.Capabilities = slices.Clone(c.Servers), slices.Clone(c.Capabilities)
	for i := range old.Servers {
		if server := &old.Servers[i]; isSHA256(server.FilesHash) {
			server.FilesHash, server.Format1Hash = server.Format1Hash, ""
		}
	}
	for i := range old.Capabilities {
		capability := &old.Capabilities[i]
		if whole(capability.ID) {
			continue
		}
		short := capability.Format1Hash
		capability.Facts = Facts{}
		if isSHA256(capability.ContentHash) {
			capability.ContentHash = short
			capability.Hash = mustDigest(capability.hashed())
		}
	}
	return &old
}

func isSHA256(hash string) bool {
	return strings.HasPrefix(hash, "sha256:")
}

// alike cuts two contracts down to the facts that both formats record. A new capability keeps all its facts, so that
// the reviewer sees them.
func alike(before, after *Contract) (was, now *Contract) {
	if before.FormatVersion > 1 && after.FormatVersion > 1 {
		return before, after
	}
	known := capabilitiesByID(before.Capabilities)
	return before.inFormat1(func(string) bool { return false }), after.inFormat1(func(id string) bool { return known[id] == nil })
}

// Downgrade is the change of putting a file of an older format in the place of before, if after is one.
// It widens, because every later check would be blind to what that format leaves out.
func Downgrade(before, after *Contract) Changes {
	if before == nil || after == nil || after.FormatVersion >= before.FormatVersion {
		return nil
	}
	r := &recorder{id: pluginID}
	r.add(Widening, "formatVersion", fmt.Sprintf("%d → %d, which records less", before.FormatVersion, after.FormatVersion))
	return r.sealed(nil, r.changes)
}

// Outdated reports whether the contract is of an earlier format than this compiler writes.
func (c *Contract) Outdated() bool {
	return c != nil && c.FormatVersion < FormatVersion
}

// UpgradeNote is the line that says how to upgrade an outdated contract. It is empty for any other.
func (c *Contract) UpgradeNote(name, snapshot string) string {
	if !c.Outdated() {
		return ""
	}
	return fmt.Sprintf("%s has format %d, and was compared on what that records: `%s` upgrades it.", name, c.FormatVersion, snapshot)
}
