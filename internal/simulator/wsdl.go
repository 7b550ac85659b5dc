package simulator

import (
	_ "embed"
	"html"
	"net/http"
	"strings"
	"text/template"
)

//go:embed service.wsdl
var wsdlText string

var wsdlTemplate = template.Must(template.New("wsdl").Parse(wsdlText))

type wsdlOperation struct {
	Name    string
	In, Out []wsdlElement
}

type wsdlElement struct{ Name, Type string }

var (
	fileElements    = []wsdlElement{{"fileName", "xs:string"}, {"contentFile", "xs:base64Binary"}, {"partyType", "xs:string"}}
	consultElements = []wsdlElement{
		{"rucComprobante", "xs:string"}, {"tipoComprobante", "xs:string"}, {"serieComprobante", "xs:string"}, {"numeroComprobante", "xs:int"},
	}
	billOperations = []wsdlOperation{
		{"sendBill", fileElements, []wsdlElement{{"applicationResponse", "xs:base64Binary"}}},
		{"sendSummary", fileElements, []wsdlElement{{"ticket", "xs:string"}}},
		{"getStatus", []wsdlElement{{"ticket", "xs:string"}}, []wsdlElement{{"status", "tns:statusResponse"}}},
	}
	consultOperations = []wsdlOperation{
		{"getStatus", consultElements, []wsdlElement{{"status", "tns:statusResponse"}}},
		{"getStatusCdr", consultElements, []wsdlElement{{"statusCdr", "tns:statusResponse"}}},
	}
)

// describe returns the WSDL of the service at the request's own address.
func describe(r *http.Request) (response, error) {
	service := struct {
		Name, Address string
		Operations    []wsdlOperation
	}{"billService", html.EscapeString("http://" + r.Host + r.URL.EscapedPath()), billOperations}
	if strings.Contains(strings.ToLower(r.URL.Path), "consult") {
		service.Name, service.Operations = "billConsultService", consultOperations
	}
	var wsdl strings.Builder
	err := wsdlTemplate.Execute(&wsdl, service)
	return response{http.StatusOK, xmlType, wsdl.String()}, err
}
