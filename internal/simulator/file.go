package simulator

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/beevik/etree"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/sunat"
)

// These leave room for 999 lines with every tax and the longest descriptions.
const (
	maxFileBytes = 8 << 20
	// maxMarks counts tags and attributes.
	maxMarks = 200_000
	// maxNamespaceWork bounds marks times prefixes: verifying copies every prefix at every element.
	maxNamespaceWork = 20 * maxMarks
	// maxWeight bounds weight: verifying copies a node once for each of its ancestors.
	maxWeight = 1_000_000
)

// roots gives the root element for each type in a file's name.
var roots = map[string]string{
	"01": "Invoice", "03": "Invoice", "07": "CreditNote", "08": "DebitNote",
	"RC": "SummaryDocuments", "RA": "VoidedDocuments",
}

// file is a received XML document.
type file struct {
	name     sunat.FileName
	document *etree.Document
	root     node
}

// withoutExtension removes an extension written in either case.
func withoutExtension(name, extension string) (string, bool) {
	if stem, ok := strings.CutSuffix(name, extension); ok {
		return stem, true
	}
	return strings.CutSuffix(name, strings.ToUpper(extension))
}

// zipName reads the fileName parameter.
func zipName(parameter string) (sunat.FileName, *finding) {
	stem, isZip := withoutExtension(parameter, ".zip")
	name, valid := sunat.ParseFileName(stem)
	if !isZip || !valid || roots[name.Type] == "" {
		return name, found("0151", "El ZIP debe llamarse RUC-TIPO-SERIE-NUMERO.zip, con tipo 01, 03, 07 u 08, o RUC-RC-AAAAMMDD-N.zip, con RC o RA")
	}
	return name, nil
}

// examine opens a sending's file and reads it, when a core is free.
func examine[T any](ctx context.Context, s service, r request, read func(file, receipt.Date) (*T, *finding)) (*T, error) {
	if err := s.readers.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.readers.Release(1)
	f, refusal := openFile(r)
	if refusal != nil {
		return nil, refusal
	}
	result, refusal := read(f, s.today())
	if refusal != nil {
		return nil, refusal
	}
	return result, nil
}

// openFile unpacks and parses the one document that a sending carries.
func openFile(r request) (file, *finding) {
	name, refusal := zipName(r.fileName)
	switch {
	case refusal != nil:
		return file{}, refusal
	case name.IsSummary() && r.operation == sunat.SendBill:
		return file{}, found("0152", "Un resumen se envía con sendSummary")
	case !name.IsSummary() && r.operation == sunat.SendSummary:
		return file{}, found("0151", "Un comprobante se envía con sendBill")
	}
	xml, refusal := unpack(name, r.content)
	if refusal != nil {
		return file{}, refusal
	}
	marks := bytes.Count(xml, []byte("<")) + bytes.Count(xml, []byte("="))
	if marks > maxMarks || marks*bytes.Count(xml, []byte("xmlns:")) > maxNamespaceWork {
		return file{}, found("0306", "El XML tiene demasiadas etiquetas o atributos")
	}
	document, err := sign.ReadXML(xml)
	if err != nil {
		return file{}, found("0306", "El XML está mal formado: %.200s", err)
	}
	if document.Root() == nil || document.Root().Tag != roots[name.Type] {
		return file{}, found("0306", "Con ese nombre, la raíz del XML debe ser %s", roots[name.Type])
	}
	if weight(document.Root(), 1) > maxWeight {
		return file{}, found("0306", "El XML tiene demasiadas etiquetas anidadas")
	}
	return file{name, document, node{document.Root(), new(string)}}, nil
}

// weight adds up the depths of the nodes and attributes within an element.
func weight(element *etree.Element, depth int) int {
	total := depth * (len(element.Attr) + len(element.Child))
	for _, token := range element.Child {
		if child, ok := token.(*etree.Element); ok {
			total += weight(child, depth+1)
		}
	}
	return total
}

func unpack(name sunat.FileName, content string) ([]byte, *finding) {
	if content == "" {
		return nil, found("0155", "Falta el contenido del ZIP")
	}
	archive, err := sunat.DecodeBase64(content)
	if err != nil {
		return nil, found("0156", "El ZIP no está en base64")
	}
	files, err := sunat.Unzip(archive, maxFileBytes)
	switch {
	case err != nil:
		return nil, found("0156", "No se puede abrir el ZIP: %v", err)
	case len(files) == 0:
		return nil, found("0157", "El ZIP no trae ningún archivo")
	case len(files) > 1:
		return nil, found("0158", "El ZIP debe traer un solo archivo")
	}
	stem, isXML := withoutExtension(files[0].Name, ".xml")
	if _, valid := sunat.ParseFileName(stem); !isXML || !valid {
		return nil, found("0159", "El archivo del ZIP debe llamarse %s.xml", name)
	}
	if stem != name.String() {
		return nil, found("0161", "El XML y el ZIP llevan nombres distintos")
	}
	if len(files[0].Content) == 0 {
		return nil, found("0160", "El XML no tiene contenido")
	}
	return files[0].Content, nil
}

// checkReading reports a value that could not be read, or another issuer than the name's.
func (f file) checkReading(issuer string) *finding {
	switch {
	case *f.root.malformed != "":
		return found("0306", "Falta %s o su formato no es válido", *f.root.malformed)
	case issuer != f.name.RUC:
		return found("1034", "El RUC del emisor no es el del nombre del archivo")
	}
	return nil
}

func (f file) checkSignature() *finding {
	_, _, err := sign.VerifyDocument(f.document)
	switch {
	case errors.Is(err, sign.ErrUnsigned):
		return found("1059", "Falta la firma digital")
	case err != nil:
		return found("2335", "La firma no corresponde al documento")
	}
	return nil
}
