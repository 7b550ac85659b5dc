package sign

import (
	"encoding/asn1"
	"math/big"
	"slices"
)

// go-pkcs12 hashes a password for as many rounds as a file asks, and cannot be
// interrupted. So the rounds are counted first. A key within an encrypted part would
// hide its count; the library is therefore given the file repacked with the visible
// key first, and refuses any second key unread.

// maxRounds is for a whole file. Tools ask for 2,000 to 600,000 for each of three parts.
const maxRounds = 2_000_000

// The outer structures of RFC 7292.
type (
	pfx struct {
		Version  int
		AuthSafe contentInfo
		MAC      asn1.RawValue `asn1:"optional"`
	}
	contentInfo struct {
		Type    asn1.ObjectIdentifier
		Content asn1.RawValue // within an explicit tag
	}
	safeBag struct {
		Type  asn1.ObjectIdentifier
		Value asn1.RawValue
	}
)

var (
	oidData           = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 1}
	oidKeyBag         = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 12, 10, 1, 1}
	oidShroudedKeyBag = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 12, 10, 1, 2}
)

// archive is a PKCS#12 file whose visible parts take bounded work to read.
type archive struct {
	file    []byte
	safes   []contentInfo
	keySafe int
	hasMAC  bool
}

func openArchive(file []byte) (*archive, error) {
	const indefiniteLength = 0x80
	if file[1] == indefiniteLength {
		return nil, ErrBER
	}
	var outer pfx
	if _, err := asn1.Unmarshal(file, &outer); err != nil {
		return nil, ErrUnsupported
	}
	safes, err := fromData[contentInfo](outer.AuthSafe)
	if err != nil {
		return nil, ErrUnsupported
	}

	visible, keySafe := [][]byte{outer.MAC.FullBytes}, -1
	for i, safe := range safes {
		visible = append(visible, safe.Content.FullBytes)
		if !safe.Type.Equal(oidData) {
			continue
		}
		bags, err := fromData[safeBag](safe)
		if err != nil {
			return nil, ErrUnsupported
		}
		for _, bag := range bags {
			if bag.Type.Equal(oidKeyBag) || bag.Type.Equal(oidShroudedKeyBag) {
				if len(bag.Value.Bytes) > maxKeyBytes {
					return nil, ErrLongKey
				}
				visible, keySafe = append(visible, bag.Value.Bytes), i
			}
		}
	}
	if keySafe < 0 {
		return nil, ErrNoKey
	}
	if err := checkRounds(slices.Concat(visible...), new(big.Int)); err != nil {
		return nil, err
	}
	return &archive{file, safes, keySafe, outer.MAC.FullBytes != nil}, nil
}

// keyFirst returns the file with nothing before the visible key.
func (a *archive) keyFirst(password string) ([]byte, error) {
	if a.keySafe == 0 {
		return a.file, nil
	}
	safes := slices.Clone(a.safes)
	safes[0], safes[a.keySafe] = safes[a.keySafe], safes[0]
	return repack(safes, password)
}

// checkRounds adds up every integer in some DER. Apart from counts of rounds, the
// visible parts of a file hold only versions and key lengths, which are small.
func checkRounds(der []byte, sum *big.Int) (err error) {
	for len(der) > 0 {
		var value asn1.RawValue
		if der, err = asn1.Unmarshal(der, &value); err != nil {
			return ErrUnsupported
		}
		if value.IsCompound {
			if err := checkRounds(value.Bytes, sum); err != nil {
				return err
			}
		} else if value.Tag == asn1.TagInteger && sum.Add(sum, new(big.Int).SetBytes(value.Bytes)).Cmp(big.NewInt(maxRounds)) > 0 {
			return ErrCostly
		}
	}
	return nil
}

// fromData reads the sequence that an unencrypted part holds.
func fromData[T any](part contentInfo) (items []T, err error) {
	var der []byte
	if _, err = asn1.Unmarshal(part.Content.Bytes, &der); err == nil {
		_, err = asn1.Unmarshal(der, &items)
	}
	return items, err
}
