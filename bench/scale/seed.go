package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/unavez/unavez/bench/rig"
)

const (
	// seeds is how many documents are really issued and accepted.
	seeds = 4000
	// seedRound is how many of them are issued between two vacuums.
	seedRound = 100
)

// seed issues 5-line facturas with a certificate of the usual size, and measures what they take once accepted.
func (s *site) seed() error {
	companies, err := s.List("/v1/companies")
	if err != nil {
		return err
	}
	s.large.id = companies[0].ID
	certificate, err := usualCertificate()
	if err != nil {
		return err
	}
	if _, err := s.Conns[0].Post("/v1/credentials", `{"certificate":"`+certificate+`"}`); err != nil {
		return err
	}
	// The demo company's own words would cost nothing, being in the dictionary that documents are packed with.
	if _, err := s.Conns[0].Do(http.MethodPatch, "/v1/companies/"+s.large.id, rig.FreshName(), usualIssuer); err != nil {
		return err
	}
	if err := s.vacuum(); err != nil {
		return err
	}
	if err := s.weigh("short names", rig.NewSales("factura", 5)); err != nil {
		return err
	}
	return s.weigh("long names, an address and barcodes", rig.Sales{wordySale})
}

const usualIssuer = `{"legal_name":"COMERCIALIZADORA FICTICIA DEL SUR S.R.L.","trade_name":"Mayorista Ficticio",
	"address":{"street":"Calle Imaginaria 742, Urb. Los Olivos","ubigeo":"040129","district":"José Luis Bustamante y Rivero","province":"Arequipa","department":"Arequipa"}}`

// wordySale is as a wholesaler's system would send it.
const wordySale = `"type":"factura","customer":{"id_type":"ruc","id_number":"20000000001","name":"DISTRIBUIDORA Y SERVICIOS GENERALES DE PRUEBA E.I.R.L.",
	"address":"JR. EJEMPLO NRO. 456 INT. 12 URB. BARRIOS ALTOS - LIMA","email":"compras@example.com"},"lines":[
	{"code":"7750243051","description":"ACEITE VEGETAL PREMIUM BOTELLA 900 ML CAJA X 12","quantity":3,"unit_price":"112.90"},
	{"code":"7751271021","description":"LECHE EVAPORADA ENTERA LATA 400 G PAQUETE X 24","quantity":2,"unit_price":"93.50"},
	{"code":"7755139002","description":"ARROZ EXTRA AÑEJO SACO 49 KG","quantity":5,"unit_price":"187.00"},
	{"code":"7750106182","description":"DETERGENTE EN POLVO FLORAL BOLSA 4.5 KG","quantity":7,"unit_price":"41.30"},
	{"code":"7759185004","description":"PAPEL HIGIÉNICO DOBLE HOJA PLANCHA X 40 ROLLOS","quantity":11,"unit_price":"36.80"}]}`

// weigh issues half of the seeds.
func (s *site) weigh(kind string, bodies rig.Sales) error {
	before, err := s.sizes()
	if err != nil {
		return err
	}
	for range seeds / 2 / seedRound {
		if err := s.issueAccepted(bodies); err != nil {
			return err
		}
	}
	after, err := s.sizes()
	var total int64
	for table, size := range after {
		if each := (size - before[table]) / (seeds / 2); each >= 50 {
			log.Printf("%s takes %d bytes a document", table, each)
		}
		total += size - before[table]
	}
	under("5 lines with CDR, history and indexes: "+kind, float64(total/(seeds/2)), 6000, "bytes")
	return err
}

func (s *site) issueAccepted(bodies rig.Sales) error {
	documents, err := s.Seed(seedRound, bodies)
	for _, d := range documents {
		if err == nil {
			_, err = s.Conns[0].Get("/v1/documents/" + d.ID + "?wait=30")
		}
	}
	if err != nil {
		return err
	}
	if others, err := s.number(`SELECT count(*) FROM documents WHERE status <> 'accepted'`); err != nil || others > 0 {
		return fmt.Errorf("%d documents were not accepted (%v)", others, err)
	}
	return s.vacuum()
}

// vacuum does what PostgreSQL's autovacuum would in time, so that the room of old row versions is used again.
func (s *site) vacuum() error {
	if s.Cluster == nil {
		return nil
	}
	return s.exec("VACUUM")
}

// sizes returns the bytes of each table with its indexes, in whole pages. It leaves
// out the answers to keys, which expire, and the simulator's register, which is SUNAT's part.
func (s *site) sizes() (map[string]int64, error) {
	rows, err := s.db.Query(`SELECT name, size FROM (` + s.pick(
		`SELECT tbl_name AS name, sum(pgsize) AS size FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1`,
		`SELECT relname AS name, pg_total_relation_size(relid) AS size FROM pg_stat_user_tables`,
	) + `) AS sizes WHERE name NOT IN ('responses', 'simulated_documents')`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sizes := map[string]int64{}
	for rows.Next() {
		var table string
		var size int64
		if err := rows.Scan(&table, &size); err != nil {
			return nil, err
		}
		sizes[table] = size
	}
	return sizes, rows.Err()
}

// usualCertificate returns a key and a certificate of 1.7 KB, as an authority's is, in the form for uploading.
func usualCertificate() (string, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return "", err
	}
	filler := make([]byte, 1000)
	rand.Read(filler)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "EMPRESA DE PRUEBA"}, KeyUsage: x509.KeyUsageDigitalSignature,
		NotBefore: time.Now().AddDate(0, -1, 0), NotAfter: time.Now().AddDate(2, 0, 0),
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{2, 999}, Value: filler}}, // the arc for examples
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	file := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})...)
	return base64.StdEncoding.EncodeToString(file), err
}
