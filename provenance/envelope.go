package provenance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"
)

const payloadType = "application/vnd.in-toto+json"

// Sign wraps the contents of StatementFile in a DSSE envelope, and gives the contents of EnvelopeFile.
// The key is an unencrypted Ed25519, ECDSA or RSA private key in PEM.
func Sign(statement, privateKey []byte) ([]byte, error) {
	if _, err := Parse(statement); err != nil {
		return nil, err
	}
	key, private, err := loadKey(privateKey)
	if err != nil {
		return nil, err
	}
	if !private {
		return nil, errors.New("the key is a public key, and signing takes the private one")
	}
	signer, err := dsse.NewEnvelopeSigner(key)
	if err != nil {
		return nil, err
	}
	envelope, err := signer.SignPayload(context.Background(), payloadType, statement)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(envelope)
	return append(encoded, '\n'), err
}

// Open checks that the key, in PEM, signed an envelope, and gives the statement's bytes from inside it.
func Open(envelope, publicKey []byte) ([]byte, error) {
	key, _, err := loadKey(publicKey)
	if err != nil {
		return nil, err
	}
	var parsed dsse.Envelope
	if err := json.Unmarshal(envelope, &parsed); err != nil || parsed.PayloadType != payloadType {
		return nil, errors.New("the signature is not a DSSE envelope around an in-toto statement")
	}
	verifier, err := dsse.NewEnvelopeVerifier(key)
	if err != nil {
		return nil, err
	}
	_, statement, err := verifier.VerifyAndDecode(context.Background(), &parsed)
	if err != nil {
		return nil, errors.New("the signature does not match: another key made it, or the envelope was changed")
	}
	return statement, nil
}

func loadKey(pem []byte) (key dsse.SignerVerifier, private bool, err error) {
	loaded, err := signerverifier.LoadKey(pem)
	if err != nil {
		return nil, false, fmt.Errorf("the key is not an unencrypted Ed25519, ECDSA or RSA key in PEM: %w", err)
	}
	switch loaded.KeyType {
	case signerverifier.ED25519KeyType:
		key, err = signerverifier.NewED25519SignerVerifierFromSSLibKey(loaded)
	case signerverifier.ECDSAKeyType:
		key, err = signerverifier.NewECDSASignerVerifierFromSSLibKey(loaded)
	default:
		key, err = signerverifier.NewRSAPSSSignerVerifierFromSSLibKey(loaded)
	}
	return key, loaded.KeyVal.Private != "", err
}
