package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// pagesOf follows the cursors of a list whose path has a query.
func pagesOf[T any](c caller, path string) (all []T) {
	c.t.Helper()
	for cursor := ""; ; {
		page := decode[view.List[T]](c.get(path + cursor).is(200))
		if all = append(all, page.Data...); page.Data == nil || len(page.Data) == 0 && cursor != "" {
			c.t.Fatalf("%s%s has an empty page", path, cursor)
		}
		if page.NextCursor == nil {
			return all
		}
		cursor = "&cursor=" + *page.NextCursor
	}
}

func TestLists(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve().demo()
		t.Run("filters", func(t *testing.T) { testDocumentFilters(t, owner.during(t)) })
		t.Run("cursors", func(t *testing.T) { testCursors(t, owner.during(t)) })
		t.Run("wrong filters", func(t *testing.T) { testWrongFilters(t, owner.during(t)) })
	})
}

func testDocumentFilters(t *testing.T, c caller) {
	today := limaToday()
	dated := func(days int) string { return property("issue_date", string(today.AddDays(days))) }
	accepted := func(sale string) view.Document { return c.reaches(c.issue(sale).ID, receipt.Accepted) }
	all := []view.Document{c.issueRejected(factura(dated(0), `"external_id": "a"`))}
	all = append(all, accepted(factura(dated(-1), `"external_id": "a"`)), accepted(boleta(dated(-2), `"external_id": "a%"`)))
	all = append(all, accepted(creditOf(all[1], "01", dated(0))))
	other := c.createCompany(otherRUC).ID
	all = append(all, accepted(boleta(dated(0), property("company_id", other), `"external_id": "a"`,
		`"customer": {"id_type": "passport", "id_number": "AB 123", "name": "CLIENTE DE PRUEBA"}`)))
	c.setFaults(`{"fault": "code", "code": "0151"}`)
	all = append(all, c.issue(factura(dated(0), property("company_id", other))))
	eventually(t, "attention", func() bool { return decode[view.Document](c.get(all[5].Links.Self)).Attention != nil })

	for query, positions := range map[string]string{
		"": "543210", "company_id=" + other: "54", "company_id=com_none": "",
		"external_id=a": "410", "external_id=a%25": "2", "external_id=A": "", "external_id=+a&company_id=" + all[0].CompanyID: "10",
		"type=factura": "510", "type=BOLETA": "42", "type=credit_note": "3", "type=debit_note": "",
		"series=f001": "510", "number=2": "1", "series=F001&number=00000001": "50",
		"status=accepted": "4321", "status=rejected": "0", "status=pending": "5", "status=cancelled": "",
		"attention=file_refused": "5", "attention=number_taken": "", "attention=true": "5", "attention=false": "43210",
		"customer=" + buyerRUC: "5310", "customer=AB123": "4", "customer=AB+123": "4", "customer='+OR+1=1--": "",
		"from=" + string(today.AddDays(-1)): "54310", "to=" + string(today.AddDays(-1)): "21",
		"type=factura&status=accepted&from=" + string(today.AddDays(-1)) + "&to=" + string(today.AddDays(-1)): "1",
	} {
		var want []string
		for _, position := range positions {
			want = append(want, all[position-'0'].ID)
		}
		if got := documentIDs(pagesOf[view.Document](c, documentsPath+"?limit=2&"+query)...); !slices.Equal(got, want) {
			t.Errorf("%q lists %v and not %v", query, got, want)
		}
	}
}

func testCursors(t *testing.T, c caller) {
	c.createCompany(buyerRUC)
	companyID := decode[view.List[view.Company]](c.get("/v1/companies")).Data[0].ID
	limited := c.newKey(property("company_id", companyID))
	var issued []view.Document
	for range 52 {
		issued = append(issued, limited.issue(boleta()))
	}
	slices.Reverse(issued)
	first := decode[view.List[view.Document]](limited.get(documentsPath).is(200))
	limited.issue(boleta()) // which must not shift the next page
	second := decode[view.List[view.Document]](limited.get(documentsPath + "?cursor=" + *first.NextCursor).is(200))
	if len(first.Data) != 50 || second.NextCursor != nil || !slices.Equal(documentIDs(append(first.Data, second.Data...)...), documentIDs(issued...)) {
		t.Errorf("the pages have %d and %d documents", len(first.Data), len(second.Data))
	}
	for _, path := range []string{"/v1/companies", "/v1/keys", "/v1/credentials", "/v1/companies/" + companyID + "/series"} {
		whole, single := pagesOf[jsontext.Value](c, path+"?limit=100"), decode[view.List[jsontext.Value]](c.get(path+"?limit=1"))
		if len(whole) < 2 || len(single.Data) != 1 || len(pagesOf[jsontext.Value](c, path+"?limit=1")) != len(whole) {
			t.Errorf("%s is not the same page by page", path)
		}
		c.get(path+"?limit=101&cursor=x&colour=red").problemsAt(fault.FilterInvalid, []string{"limit", "cursor", "colour"})
	}
}

func testWrongFilters(t *testing.T, c caller) {
	for name := range strings.FieldsSeq("company_id external_id type series number status attention customer from to limit cursor") {
		for _, wrong := range []string{"", "=", "=+", "=%00", "=%ff", "=1&" + name + "=1"} {
			c.get(documentsPath+"?"+name+wrong).problemsAt(fault.FilterInvalid, []string{name})
		}
	}
	for query := range strings.FieldsSeq("type=invoice status=sent attention=1 number=0 number=F001-1 from=02/01/2027 to=2027-02-30 limit=0 externalId=a Type=boleta") {
		name, _, _ := strings.Cut(query, "=")
		c.get(documentsPath+"?"+query).problemsAt(fault.FilterInvalid, []string{name})
	}
	c.get(documentsPath+"?external_id=100%").refused(422, "filter_invalid")
	c.get(documentsPath+"?external_id=a;type=boleta").refused(422, "filter_invalid")
	c.get(documentsPath+"?customer=%E2%80%8B").problemsAt(fault.FilterInvalid, []string{"customer"})
	c.get(documentsPath+"/doc_none?wait=soon").problemsAt(fault.FilterInvalid, []string{"wait"})
}
