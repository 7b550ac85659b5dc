package sign

import (
	"crypto/x509"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
	"software.sslmate.com/src/go-pkcs12"
)

func readPKCS12(file []byte, typed string) (contents, error) {
	if _, err := x509.ParseCertificate(file); err == nil {
		return contents{}, ErrNoKey // a .cer file
	}
	opened, err := openArchive(file)
	if err != nil {
		return contents{}, err
	}
	for _, password := range passwordForms(typed) {
		// This call checks the file's MAC and decrypts no key.
		if _, err := pkcs12.DecodeTrustStore(file, password); errors.Is(err, pkcs12.ErrIncorrectPassword) {
			continue
		}
		found, err := opened.decrypt(password)
		if err != nil && password != typed {
			// OpenSSL 1.0 garbles accents for the MAC, but not for AES.
			return opened.decrypt(typed)
		}
		return found, err
	}
	return contents{}, ErrWrongPassword
}

func (a *archive) decrypt(password string) (contents, error) {
	file, err := a.keyFirst(password)
	if err != nil {
		return contents{}, ErrUnsupported
	}
	key, first, others, err := pkcs12.DecodeChain(file, password)
	switch {
	case err == nil:
		return contents{key, append(others, first)}, nil
	case strings.Contains(err.Error(), "certificate missing"): // the library has no value for this error
		return contents{}, ErrNoCertificate
	case !a.hasMAC: // so nothing has checked the password yet
		return contents{}, ErrWrongPassword
	}
	return contents{}, ErrUnsupported
}

// passwordForms returns what a password may have been when its file was made. Keyboards
// compose accents in two ways, and OpenSSL 1.0 took each byte from the console for a character.
func passwordForms(typed string) []string {
	composed := norm.NFC.String(typed)
	windowsConsole, _ := charmap.CodePage850.NewEncoder().String(composed) // a failure is one more wrong guess
	var forms []string
	for _, form := range []string{typed, composed, norm.NFD.String(typed), bytesAsCharacters(composed), bytesAsCharacters(windowsConsole)} {
		if !slices.Contains(forms, form) && (form != "" || typed == "") {
			forms = append(forms, form)
		}
	}
	return forms
}

func bytesAsCharacters(text string) string {
	widened, _ := charmap.ISO8859_1.NewDecoder().String(text) // every byte is a character of Latin-1
	return widened
}
