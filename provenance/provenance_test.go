package provenance_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	slsa "github.com/in-toto/attestation/go/predicates/provenance/v1"
	intoto "github.com/in-toto/attestation/go/v1"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/routec/routec/provenance"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sum(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func sample() *provenance.Statement {
	return &provenance.Statement{
		Builder: "https://example.com/builder", CompilerVersion: "0.1.0", Plugin: "demo", PluginVersion: "1.2.3",
		Targets: []string{"portable"}, GraphHash: "sha256:" + sum("graph"),
		Outputs: []provenance.Output{
			{Path: "graph.json", SHA256: sum("g"), Inputs: []string{"src/a.ts", "pkg:npm/%40scope/kit@1.0.0%2Bbuild"}},
			{Path: "portable/mcp.json", SHA256: sum("m"), DerivedFrom: "graph.json"},
		},
		Sources:  []provenance.Source{{Path: "../lib/b.ts", SHA256: sum("b")}, {Path: "src/a.ts", SHA256: sum("a")}},
		Packages: []provenance.Package{{Name: "@scope/kit", Version: "1.0.0+build", License: "MIT"}},
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestInTotoAcceptsTheStatement(t *testing.T) {
	var statement intoto.Statement
	var predicate slsa.Provenance
	if err := protojson.Unmarshal(must(sample().Encode()), &statement); err != nil {
		t.Fatal(err)
	}
	if err := protojson.Unmarshal(must(protojson.Marshal(statement.GetPredicate())), &predicate); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{statement.Validate(), predicate.Validate()} {
		if err != nil {
			t.Error(err)
		}
	}
	if got := predicate.GetBuildDefinition().GetResolvedDependencies()[2].GetUri(); got != "pkg:npm/%40scope/kit@1.0.0%2Bbuild" {
		t.Errorf("the purl is %s", got)
	}
}

// testdata/v1.json is what the first release wrote. Every later one must read it whole.
func TestStoredFormat(t *testing.T) {
	stored := must(os.ReadFile("testdata/v1.json"))
	if got := must(provenance.Parse(stored)); !reflect.DeepEqual(got, sample()) {
		t.Errorf("read %+v", got)
	}
	if got := must(provenance.Parse(must(sample().Encode()))); !reflect.DeepEqual(got, sample()) {
		t.Errorf("wrote %+v", got)
	}
}

func TestParseRefuses(t *testing.T) {
	text := string(must(sample().Encode()))
	for _, test := range []struct{ from, to, want string }{
		{"portable/mcp.json", "../mcp.json", "inside the artifact"},
		{"portable/mcp.json", "portable/../../mcp.json", "inside the artifact"},
		{"portable/mcp.json", `..\\mcp.json`, "inside the artifact"},
		{"portable/mcp.json", "/mcp.json", "inside the artifact"},
		{"portable/mcp.json", "graph.json", "listed twice"},
		{"../lib/b.ts", "/lib/b.ts", "plain path from the project"},
		{sum("m"), "", "has no SHA-256"},
		{`"name": "@scope/kit"`, `"name": "other"`, "not the package URL"},
		{"routec/build/v1", "routec/build/v2", "newer routec"},
		{"Statement/v1", "Statement/v0.1", "not an in-toto v1 statement"},
	} {
		if _, err := provenance.Parse([]byte(strings.Replace(text, test.from, test.to, 1))); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: want %q, got %v", test.to, test.want, err)
		}
	}
}

func TestVerifyFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"outside/graph.json": "g", "outside/mcp.json": "m", "dist/" + provenance.StatementFile: ""})
	for link, target := range map[string]string{"graph.json": "../outside/graph.json", "portable": "../outside"} {
		if err := os.Symlink(target, filepath.Join(dir, "dist", link)); err != nil {
			t.Fatal(err)
		}
	}
	got := fmt.Sprint(must(sample().Verify(filepath.Join(dir, "dist"))))
	if got != "[{graph.json changed} {portable extra} {portable/mcp.json missing}]" {
		t.Errorf("got %s", got)
	}
}

func TestVerifySourcesOfAMonorepo(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"lib/b.ts": "edited", "project/other.ts": ""})
	if got := fmt.Sprint(must(sample().VerifySources(filepath.Join(dir, "project")))); got != "[{../lib/b.ts changed} {src/a.ts missing}]" {
		t.Errorf("got %s", got)
	}
}

func encodeKeys(key crypto.Signer) (private, public []byte) {
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
		pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})
}

func TestSignAndOpen(t *testing.T) {
	statement := must(sample().Encode())
	_, stranger := encodeKeys(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)))
	for _, key := range []crypto.Signer{
		ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)),
		must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)),
		must(rsa.GenerateKey(rand.Reader, 2048)),
	} {
		private, public := encodeKeys(key)
		envelope := must(provenance.Sign(statement, private))
		if opened, err := provenance.Open(envelope, public); err != nil || string(opened) != string(statement) {
			t.Errorf("%T: %v", key, err)
		}
		if _, err := provenance.Open(envelope, stranger); err == nil {
			t.Errorf("%T: another key opened the envelope", key)
		}
		encode := base64.StdEncoding.EncodeToString
		edited := strings.Replace(string(envelope), encode(statement), encode(append(statement, ' ')), 1)
		if _, err := provenance.Open([]byte(edited), public); err == nil {
			t.Errorf("%T: an edited payload was accepted", key)
		}
		if _, err := provenance.Sign(statement, public); err == nil || !strings.Contains(err.Error(), "public key") {
			t.Errorf("%T: signing with the public key gave %v", key, err)
		}
	}
}

func TestSignatureFollowsTheDSSESpecification(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	private, _ := encodeKeys(key)
	var envelope struct {
		Payload    []byte
		Signatures []struct{ Sig []byte }
	}
	if err := json.Unmarshal(must(provenance.Sign(must(sample().Encode()), private)), &envelope); err != nil {
		t.Fatal(err)
	}
	message := fmt.Appendf(nil, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(envelope.Payload), envelope.Payload)
	if !ed25519.Verify(key.Public().(ed25519.PublicKey), message, envelope.Signatures[0].Sig) {
		t.Error("the signature is not over the pre-authentication encoding")
	}
}
