package delivery

import (
	"context"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

func (s *Service) prepareDocument(q store.Queries, c *call) (request, sunat.Expected, error) {
	d := c.document
	expected := sunat.Expected{FileName: d.FileName(), Hash: d.Hash, FirstAttempt: d.DoubtSince}
	if c.operation == sunat.SendBill {
		xml, err := s.signedDocument(q, c)
		return func(ctx context.Context) sunat.Reply { return c.client.SendBill(ctx, d.FileName(), xml) }, expected, err
	}
	frozen, err := d.Receipt()
	if err != nil {
		return nil, expected, err
	}
	_, expected.Buyer = frozen.Buyer()
	c.oldCertificate = d.CredentialsID != c.credentialsID
	return func(ctx context.Context) sunat.Reply {
		switch c.operation {
		case sunat.GetStatusCDR:
			return c.client.GetStatusCDR(ctx, d.RUC, d.Name)
		case sunat.ConsultStatus:
			return c.client.ConsultStatus(ctx, d.RUC, d.Name)
		default:
			return c.client.Validate(ctx, d.RUC, d.Name, d.IssueDate, frozen.Totals.Payable)
		}
	}, expected, nil
}

// signedDocument returns the bytes to send. A document that never left is first
// signed again if the company's certificate has changed.
func (s *Service) signedDocument(q store.Queries, c *call) ([]byte, error) {
	d := c.document
	if d.CredentialsID == c.credentialsID {
		return d.Body.XML([]byte(c.certificate.Base64()))
	}
	xml, err := q.DocumentXML(&d.Document)
	if err != nil || c.certificate.Signed(xml) {
		return xml, err
	}
	if d.Sent || d.InDoubt() {
		c.oldCertificate = true
		return xml, nil
	}
	signed, err := c.certificate.Resign(xml)
	if err != nil {
		return nil, err
	}
	content, err := d.Body.Content()
	if err != nil {
		return nil, err
	}
	body := store.PackBody(content, signed.XML)
	return signed.XML, s.writeTogether(d.Scope, func(b *book) error {
		current, err := b.tx.Delivery(d.ID)
		if err != nil {
			return err
		}
		if current == nil || current.HolderID != c.id {
			return errOvertaken
		}
		return b.tx.ReplaceSignature(d.ID, c.credentialsID, body)
	})
}

func (b *book) applyToDocument(c *call, r result) error {
	d, err := b.tx.Delivery(c.document.ID)
	if d == nil || err != nil {
		return err
	}
	m := b.move(d)
	m.after(r)
	return b.save(m)
}
