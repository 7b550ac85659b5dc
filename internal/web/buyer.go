package web

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

var errUnknownLink = trouble{fault.NotFound, spanish.Notice{
	Title:  "No encontramos este comprobante",
	Advice: "Revisa que el enlace esté completo, o pídelo de nuevo a quien te hizo la venta.",
}}

// buyerPage holds only what a buyer may see, so that no template can show more.
type buyerPage struct {
	Frozen                *receipt.Document
	Status                receipt.Status
	Test, HasCDR, HasLogo bool
	// Token starts the relative links to the files.
	Token string
}

// buyersDocument returns the document that the path's token opens.
func (v *visit) buyersDocument() (*store.Document, error) {
	v.response.Header().Set("Referrer-Policy", "no-referrer")
	id, genuine := v.View.BuyerDocumentID(v.request.PathValue("token"))
	if !genuine {
		return nil, errUnknownLink
	}
	document, err := v.read().AnyDocument(id)
	if document == nil && err == nil {
		return nil, errUnknownLink
	}
	return document, err
}

func showToBuyer(v *visit) error {
	d, err := v.buyersDocument()
	if err != nil {
		return err
	}
	frozen, err := d.Receipt()
	if err != nil {
		return err
	}
	return render(v, "buyer", spanish.Name(d.Name), buyerPage{
		Frozen: frozen, Status: d.State.Status(), Token: v.request.PathValue("token"),
		Test: d.Tenant.Environment() == store.Test, HasCDR: d.State.Sunat.HasCDR, HasLogo: d.LogoID != "",
	})
}

func sendToBuyer(v *visit) error {
	d, err := v.buyersDocument()
	if err != nil {
		return err
	}
	switch v.request.PathValue("file") {
	case "pdf", "xml", "cdr":
		return sendFile(v, d)
	case "logo":
		return v.sendImage(d.LogoID)
	default:
		return errUnknownLink
	}
}
