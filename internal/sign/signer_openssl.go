//go:build openssl

package sign

/*
#cgo LDFLAGS: -lcrypto
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

// Each operation is one call, because OpenSSL keeps errors per thread and a goroutine moves between threads.

static EVP_PKEY *read_key(const unsigned char *der, long der_size) {
	EVP_PKEY *key = d2i_PrivateKey(EVP_PKEY_RSA, NULL, &der, der_size);
	ERR_clear_error();
	return key;
}

static int sign_sha256(EVP_PKEY *key, const unsigned char *digest, size_t digest_size,
		unsigned char *signature, size_t signature_size, unsigned long *error) {
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
	int ok = context != NULL
		&& EVP_PKEY_sign_init(context) > 0
		&& EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PADDING) > 0
		&& EVP_PKEY_CTX_set_signature_md(context, EVP_sha256()) > 0
		&& EVP_PKEY_sign(context, signature, &signature_size, digest, digest_size) > 0;
	EVP_PKEY_CTX_free(context);
	*error = ERR_get_error();
	ERR_clear_error();
	return ok;
}
*/
import "C"

import (
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"runtime"
	"unsafe"
)

// Backend names the library that makes signatures in this build.
func Backend() string { return C.GoString(C.OpenSSL_version(C.OPENSSL_VERSION)) }

// opensslSigner gives the same bytes as crypto/rsa, faster.
type opensslSigner struct {
	public *rsa.PublicKey
	key    *C.EVP_PKEY
}

func newSigner(key *rsa.PrivateKey) (crypto.Signer, error) {
	der := x509.MarshalPKCS1PrivateKey(key)
	defer clear(der)
	signer := &opensslSigner{&key.PublicKey, C.read_key(cBytes(der), C.long(len(der)))}
	if signer.key == nil {
		return nil, errors.New("OpenSSL cannot read the private key")
	}
	runtime.AddCleanup(signer, func(key *C.EVP_PKEY) { C.EVP_PKEY_free(key) }, signer.key)
	return signer, nil
}

func (s *opensslSigner) Public() crypto.PublicKey { return s.public }

func (s *opensslSigner) Sign(_ io.Reader, digest []byte, options crypto.SignerOpts) ([]byte, error) {
	if options != crypto.SHA256 {
		return nil, errors.New("only PKCS #1 v1.5 with SHA-256 is offered")
	}
	signature := make([]byte, s.public.Size())
	var code C.ulong
	ok := C.sign_sha256(s.key, cBytes(digest), C.size_t(len(digest)), cBytes(signature), C.size_t(len(signature)), &code)
	runtime.KeepAlive(s) // or the cleanup could free the key during the call
	if ok == 0 {
		return nil, fmt.Errorf("OpenSSL error %08X", code)
	}
	return signature, nil
}

func cBytes(data []byte) *C.uchar { return (*C.uchar)(unsafe.SliceData(data)) }
