// Package digest holds the hashes that routec uses, so that each purpose has exactly one.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"github.com/gowebpki/jcs"
)

// Content names content, for caches and change detection: xxhash64 of the parts, in hex.
// Each part's length is hashed too, so moving a byte from one part to the next changes the result.
func Content(parts ...[]byte) string {
	hash := xxhash.New()
	var length [8]byte
	for _, part := range parts {
		binary.LittleEndian.PutUint64(length[:], uint64(len(part)))
		_, _ = hash.Write(length[:]) // Hashes never fail.
		_, _ = hash.Write(part)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Bytes is the SHA-256 of data in hex, as provenance records it.
func Bytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Facts is for a hash that people rely on in review: SHA-256 over a list of texts, each with its length.
func Facts(facts ...string) string {
	var all []byte
	for _, fact := range facts {
		all = append(binary.LittleEndian.AppendUint64(all, uint64(len(fact))), fact...)
	}
	return "sha256:" + Bytes(all)
}

// Canonical is for a hash that people rely on in review: SHA-256 over a value's RFC 8785 canonical JSON.
func Canonical(value any) (string, error) {
	canonical, err := CanonicalJSON(value)
	if err != nil {
		return "", err
	}
	return "sha256:" + Bytes(canonical), nil
}

// CanonicalJSON is what Canonical hashes.
func CanonicalJSON(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(encoded)
}
