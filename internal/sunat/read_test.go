package sunat

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/unavez/unavez/internal/testenv"
)

func sample(t *testing.T, path string) []byte {
	content, err := os.ReadFile(testenv.Shared(t, "sunat/samples/"+path))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestRealReplies(t *testing.T) {
	for _, test := range []struct {
		path                string
		operation           Operation
		file, code, message string
		want                Outcome
	}{
		{"fault-0111.xml", SendBill, facturaFile, "0111", "No tiene el perfil", CredentialsRefused},
		{"fault-2800.xml", SendBill, facturaFile, "2800", "El dato ingresado", Rejected},
		{"sendBill-accepted.xml", SendBill, "12345678912-01-F001-1", "0", "La Factura numero F001-1", Accepted},
		{"sendSummary-ticket.xml", SendSummary, summaryFile, "", "", Ticketed},
		{"getStatus-0-baja.xml", GetStatus, "12345678912-RA-20200328-1", "0", "La Comunicacion de baja", Accepted},
		{"getStatus-0127.xml", GetStatus, summaryFile, "0127", "El ticket no existe", TicketLost},
	} {
		reply := read(test.operation, string(sample(t, "soap/"+test.path)))
		got := Meaning(reply, Expected{FileName: test.file})
		if got != test.want || reply.Code != test.code || !strings.HasPrefix(reply.Message, test.message) || got == Ticketed && reply.Ticket != "1703154974517" {
			t.Errorf("%s: %s, code %q, message %q, failure %q", test.path, got, reply.Code, reply.Message, reply.Failure)
		}
	}
}

func TestRealCDRs(t *testing.T) {
	for _, test := range []struct {
		path, file, code, buyer, answered, words, hash string
		observations                                   int
	}{
		{"cdr/R-20123456789-01-F005-1.zip", "20123456789-01-F005-1", "0", "20000000001", "2023-08-19 06:39:42", "aceptada", "", 0},
		{"cdr/R-20611904020-RC-20240408-5.zip", "20611904020-RC-20240408-5", "0", "", "2024-04-13 02:48:15", "aceptado", "", 0},
		{"cdr/R-20220557805-01-F001-22.observed.xml", "20220557805-01-F001-22", "0", "20601814120", "2021-01-03 23:55:49", "aceptada", "", 8},
		{"cdr-shapes/R-20600995805-01-F001-1.xml", "20600995805-01-F001-1", "0", "20587896411", "2016-05-25 08:22:48", "aceptada", "", 0},
		{"cdr-shapes/R-20600995805-01-F001-3.xml", "20600995805-01-F001-1", "0", "20587896411", "2016-05-25 08:22:48", "aceptada", "", 2},
		{"cdr-shapes/cdr-rechazo.zip", "20600995805-01-F001-2", "0109", "", "0001-01-01 00:00:00", "no pudo", "", 0},
		{"cdr-shapes/cdrBaja.zip", "20600995805-RA-20171001-1", "0", "20587896411", "2016-05-25 08:22:48", "Comunicación", "", 0},
		{"cdr-shapes/efact_cdr1.xml", "20000000003-01-F001-1", "0", "20000000001", "2021-03-18 16:50:40", "aceptada", "RwNDwdsWs4XMKM4BoTAf5MKh3T8=", 0},
	} {
		archive := sample(t, test.path)
		if strings.HasSuffix(test.path, ".xml") {
			archive = Zip(File{"cdr.xml", archive})
		}
		cdr, err := ReadCDR(archive)
		if err != nil {
			t.Fatalf("%s: %v", test.path, err)
		}
		name, _ := ParseFileName(test.file)
		if !cdr.answers(name) || cdr.Code != test.code || cdr.Buyer != test.buyer || cdr.AnsweredAt.Format(time.DateTime) != test.answered ||
			!strings.Contains(cdr.Message, test.words) || cdr.DocumentHash != test.hash || len(cdr.Observations) != test.observations {
			t.Errorf("%s: %+v", test.path, cdr)
		}
	}
}

func TestFaultShapes(t *testing.T) {
	const ticketed = "Ya registrado - Detalle: xxx.xxx.xxx value='ticket: 202712345678901 error: F001-2800'"
	const located = `No permitido - Detalle: value='ticket: 1792254855427 error: INFO : 2800 (nodo: "cbc:ID")'`
	for _, test := range []struct{ body, code, message string }{
		{faultOf("soap-env:Client.1033", ticketed), "1033", ticketed},
		{faultOf("soap-env:Server.200", "batch"), "0200", "batch"},
		{faultOf("2800", "texto"), "2800", "texto"},
		{faultOf("e:Client", "1033"), "1033", "1033"},
		{faultOf("e:Client", "2800 - texto"), "2800", "2800 - texto"},
		{faultOf("e:Client", located), "2800", located},
		{faultOf("e:Client", ticketed), "", ticketed},
		{faultOf("e:Server", "2027-01-02 sin servicio"), "", "2027-01-02 sin servicio"},
		{faultOf("e:Server", "3000 ms agotados"), "", "3000 ms agotados"},
		{soap("<e:Fault><faultcode>e:Server</faultcode><faultstring>2017</faultstring><detail><message>RUC malo</message></detail></e:Fault>"), "2017", "RUC malo"},
		{`<?xml version="1.0" encoding="ISO-8859-1"?>` + faultOf("e:Client.0102", "contrase\xf1a"), "0102", "contraseña"},
		{"\uFEFF" + `<?xml version="1.0" encoding="utf-8"?>` + faultOf("e:Client.0102", "contraseña"), "0102", "contraseña"},
	} {
		if reply := read(SendBill, test.body); reply.Code != test.code || reply.Message != test.message {
			t.Errorf("%s: code %q, message %q", test.body, reply.Code, reply.Message)
		}
	}
}

func TestOSEObservations(t *testing.T) {
	const observed = "<Status><StatusReasonCode>4252</StatusReasonCode><StatusReason>uno</StatusReason></Status><Status><StatusReason>dos</StatusReason></Status>"
	if got := read(SendBill, testCDR{extra: observed}.sent()).Observations; !slices.Equal(got, []string{"4252 - uno", "dos"}) {
		t.Errorf("observations %q", got)
	}
}

func TestOversizedCDRsAreRefused(t *testing.T) {
	bomb := Zip(File{"R.xml", make([]byte, maxCDRBytes+1)})
	liar := bytes.ReplaceAll(bomb, []byte{1, 0, 0x20, 0}, []byte{1, 0, 0, 0}) // declares one byte
	for cause, archive := range map[string][]byte{
		"holds more than":   bomb,
		"not a valid zip":   liar,
		"more than 16":      Zip(make([]File, maxZipEntries+1)...),
		"deeper than":       Zip(File{"R.xml", bytes.Repeat([]byte("<a>"), 100_000)}),
		"invalid character": Zip(File{"R.xml", []byte(`<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>`)}),
	} {
		if _, err := ReadCDR(archive); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
	}
}

func FuzzSOAP(f *testing.F) {
	for _, seed := range []string{testCDR{}.sent(), testCDR{}.fetched(), coded("1033"), status("98", ""), `{"success":true,"data":{"estadoCp":"1"}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, operation := range Operations {
			reply := read(operation, body)
			if reply.Code != normalCode(reply.Code) {
				t.Errorf("code %q", reply.Code)
			}
			if texts := reply.Raw + reply.Message + reply.Failure + reply.Ticket + strings.Join(reply.Observations, ""); !utf8.ValidString(texts) || strings.Contains(texts, "\x00") {
				t.Errorf("cannot be stored: %q", texts)
			}
			if Meaning(reply, expecting(facturaFile)) == Accepted && operation != Validate && reply.CDR == nil {
				t.Error("accepted without a CDR")
			}
		}
	})
}

func FuzzZip(f *testing.F) {
	f.Add(testCDR{}.zip())
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1000
		files, _ := Unzip(data, limit)
		size := 0
		for _, file := range files {
			size += len(file.Content)
		}
		if size > limit {
			t.Errorf("read %d bytes", size)
		}
		if files, err := Unzip(Zip(File{"a.xml", data}), len(data)); err != nil || !bytes.Equal(files[0].Content, data) {
			t.Errorf("packing changed the content: %v", err)
		}
	})
}

func FuzzCDR(f *testing.F) {
	f.Add(testCDR{hash: "ours=", extra: "<Status><StatusReason>uno</StatusReason></Status>"}.xml())
	f.Fuzz(func(t *testing.T, xml string) {
		if cdr, err := new(cdrReader).read([]byte(xml)); err == nil && (cdr.Code == "" || cdr.Code != normalCode(cdr.Code)) {
			t.Errorf("code %q", cdr.Code)
		}
	})
}
