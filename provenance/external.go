package provenance

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
)

// ErrOtherContent is Covers' answer to a true signature by the key, of something else.
var ErrOtherContent = errors.New("the key signed something else")

var errMismatch = errors.New("the signature does not match: another key made it, or it is of something else")

// cosignSignType is the predicate of `cosign sign`, which says only that its subject is signed.
const cosignSignType = "https://sigstore.dev/cosign/sign/v1"

// Covers checks that the key, in PEM, signed one of contents, and takes the signature as any signer leaves it:
//
//   - a DSSE envelope whose payload is the content, or is a statement with the content as a subject
//   - a plain signature of the content, binary or in base64
//   - either of those in a Sigstore bundle, or in the JSON of cosign 2, of which nothing else is checked
//   - several JSON forms, one after another, as `cosign download` prints them
func Covers(signature, publicKey []byte, contents ...[]byte) error {
	key, _, err := loadKey(publicKey)
	if err != nil {
		return err
	}
	c := coverage{publicKey: publicKey, key: eitherScheme{key}, contents: contents}
	decoder := json.NewDecoder(bytes.NewReader(signature))
	err = errMismatch
	for document := json.RawMessage(nil); decoder.Decode(&document) == nil; {
		found := c.byJSON(document)
		if found == nil {
			return nil
		} else if errors.Is(found, ErrOtherContent) {
			err = found
		}
	}
	decoded, _ := base64.StdEncoding.DecodeString(string(bytes.TrimSpace(signature))) // It may be binary.
	if c.byPlain(signature) || c.byPlain(decoded) {
		return nil
	}
	return err
}

type coverage struct {
	publicKey []byte
	key       eitherScheme
	contents  [][]byte
}

func (c coverage) byJSON(document []byte) error {
	if payload, err := Open(document, c.publicKey); err == nil {
		return c.byStatement(payload)
	}
	var form struct {
		MessageSignature struct{ Signature []byte }
		// cosign 2 has a plain signature or an envelope here. For an image, it signs Payload.
		Base64Signature, Payload []byte
	}
	if json.Unmarshal(document, &form) != nil {
		return errMismatch
	}
	if c.byPlain(form.MessageSignature.Signature) || c.byPlain(form.Base64Signature) {
		return nil
	}
	if payload, err := Open(form.Base64Signature, c.publicKey); err == nil {
		return c.byStatement(payload)
	}
	if c.signed(form.Payload, form.Base64Signature) {
		return c.byImageClaim(form.Payload)
	}
	return errMismatch
}

func (c coverage) signed(message, signature []byte) bool {
	return len(signature) > 0 && c.key.Verify(context.Background(), message, signature) == nil
}

func (c coverage) byPlain(signature []byte) bool {
	return slices.ContainsFunc(c.contents, func(content []byte) bool { return c.signed(content, signature) })
}

// byStatement accepts only the predicates that mean "signed". An attestation such as a scan's report does not count as
// a signature.
func (c coverage) byStatement(payload []byte) error {
	if slices.ContainsFunc(c.contents, func(content []byte) bool { return bytes.Equal(content, payload) }) {
		return nil
	}
	var statement struct {
		Subject       []struct{ Digest digestSet }
		PredicateType string
	}
	if json.Unmarshal(payload, &statement) != nil || statement.PredicateType != predicateType && statement.PredicateType != cosignSignType {
		return ErrOtherContent
	}
	var digests []string
	for _, subject := range statement.Subject {
		digests = append(digests, "sha256:"+subject.Digest.SHA256)
	}
	return c.byDigest(digests...)
}

func (c coverage) byImageClaim(payload []byte) error {
	var claim struct {
		Critical struct {
			Image struct {
				Digest string `json:"docker-manifest-digest"`
			}
		}
	}
	if json.Unmarshal(payload, &claim) != nil {
		return ErrOtherContent
	}
	return c.byDigest(claim.Critical.Image.Digest)
}

func (c coverage) byDigest(signed ...string) error {
	for _, content := range c.contents {
		if sum := sha256.Sum256(content); slices.Contains(signed, "sha256:"+hex.EncodeToString(sum[:])) {
			return nil
		}
	}
	return ErrOtherContent
}
