package issuing

import (
	"reflect"

	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
)

// draft is a sale with the work done on it so far. Work is kept only while all that
// it depends on stays the same, so what was done on a wrong guess is never used.
type draft struct {
	sale input.Body[receipt.Sale]
	// document is what the sale comes to in setting. It has no number.
	setting  *receipt.Setting
	document *receipt.Document
	signing  *signing
}

func (d *draft) computeIn(setting *receipt.Setting) error {
	if d.document != nil && reflect.DeepEqual(d.setting, setting) {
		return nil
	}
	d.discard()
	document, err := compute(&d.sale, setting)
	if err == nil {
		d.setting, d.document = setting, document
	}
	return err
}

// discard must come before anything rewrites the sale, as computing does, since
// the document that another core may be signing shares memory with it.
func (d *draft) discard() {
	if d.signing != nil {
		d.signing.abandon()
	}
	d.setting, d.document, d.signing = nil, nil, nil
}

// numberAs readies a computed draft for signing.
func (d *draft) numberAs(number int64, certificate *sign.Credential) {
	if s := d.signing; s != nil {
		if s.document.Number == number && s.certificate == certificate {
			return
		}
		s.abandon()
	}
	d.signing = &signing{document: *d.document, certificate: certificate, done: make(chan struct{})}
	d.signing.document.Number = number
}

func (d *draft) externalID() string {
	if id := d.sale.Value.ExternalID; id != nil {
		return *id
	}
	return ""
}
