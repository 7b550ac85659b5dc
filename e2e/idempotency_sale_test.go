package e2e

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// issueRejected issues a sale that the simulator is told to reject. Nothing else may be pending.
func (c caller) issueRejected(sale string) view.Document {
	c.t.Helper()
	c.setFaults(`{"fault": "reject"}`)
	defer c.setFaults(`{}`)
	return c.reaches(c.issue(sale).ID, receipt.Rejected)
}

func documentIDs(documents ...view.Document) (ids []string) {
	for _, document := range documents {
		ids = append(ids, document.ID)
	}
	return ids
}

func TestExternalIDAndReplacement(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve().demo()
		const name = "venta 7/ñ&%+"
		sale := property("external_id", name)
		rejected := owner.issueRejected(factura(sale))
		replacing := property("replaces_document_id", rejected.ID)
		c := owner.newKey(property("company_id", rejected.CompanyID))
		neighbour := owner.newKey(property("company_id", owner.createCompany(otherRUC).ID))

		neighbour.post(documentsPath, factura(replacing)).refused(409, "document_not_replaceable")
		c.post(documentsPath, factura(`"replaces_document_id": "doc_none"`)).refused(409, "document_not_replaceable")
		var replacement view.Document
		for _, r := range atOnce(20, func(int) reply { return c.post(documentsPath, factura(replacing, sale)) }) {
			if r.status == 201 {
				replacement = decode[view.Document](r)
			} else {
				r.refused(409, "external_id_conflict")
			}
		}
		if replacement.Number != rejected.Number+1 || *replacement.ReplacesDocumentID != rejected.ID {
			t.Errorf("%s replaces %s", replacement.Label(), rejected.Label())
		}
		if twice := c.post(documentsPath, factura(replacing)).refused(409, "document_not_replaceable"); twice.DocumentID != replacement.ID {
			t.Errorf("a second replacement is pointed at %q", twice.DocumentID)
		}
		c.reaches(replacement.ID, receipt.Accepted)
		c.post(documentsPath, factura(property("replaces_document_id", replacement.ID))).refused(409, "document_not_replaceable")

		for _, repeat := range []string{factura(sale), boleta(property("external_id", " "+name+" "))} {
			if conflict := c.post(documentsPath, repeat).refused(409, "external_id_conflict"); conflict.DocumentID != replacement.ID {
				t.Errorf("the conflict is with %q", conflict.DocumentID)
			}
		}
		neighbour.issue(factura(sale))
		c.issue(factura(property("external_id", strings.ToUpper(name))))
		found := owner.documents("company_id=" + rejected.CompanyID + "&external_id=" + url.QueryEscape(name))
		if !slices.Equal(documentIDs(found...), documentIDs(replacement, rejected)) {
			t.Errorf("the lookup found %v", documentIDs(found...))
		}

		c.issue(boleta(property("external_id", strings.Repeat("ñ", 64))))
		for _, wrong := range []string{`""`, `"  "`, `"a\nb"`, `7`, `"` + strings.Repeat("a", 65) + `"`} {
			c.post(documentsPath, boleta(`"external_id": `+wrong)).invalidAt("/external_id")
		}

		c.post(replacement.Links.Self+"/cancel", `{"reason": "Error en el pedido"}`).is(202)
		c.post(documentsPath, factura(sale)).refused(409, "external_id_conflict")
	})
}
