package web

import (
	"cmp"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

const (
	// maxMoments is how many of the latest calls to SUNAT a page shows.
	maxMoments = 20
	// maxRawBytes is how much of each reply.
	maxRawBytes = 2000
)

// moment is one step in a document's life.
type moment struct {
	At time.Time
	// Tone is a class of the stylesheet.
	Title, Tone string
	// Words are SUNAT's, and Raw is its reply as it came.
	Words, Raw string
}

var operationWords = map[sunat.Operation]string{
	sunat.SendBill:      "Envío",
	sunat.SendSummary:   "Envío del resumen",
	sunat.GetStatus:     "Consulta del resumen",
	sunat.ConsultStatus: "Consulta del estado",
	sunat.GetStatusCDR:  "Consulta de la constancia",
	sunat.Validate:      "Consulta de validez",
}

type tonedWords struct{ words, tone string }

var mailWords = map[store.NoticeStatus]tonedWords{
	store.NoticePending:   {"por enviar", "pending"},
	store.NoticeDelivered: {"enviado", "good"},
	store.NoticeFailed:    {"no se pudo enviar", "bad"},
}

var replyWords = map[sunat.Outcome]tonedWords{
	sunat.NotSent:            {"no se pudo conectar con SUNAT", "warning"},
	sunat.Uncertain:          {"sin respuesta clara", "warning"},
	sunat.CredentialsRefused: {"usuario SOL rechazado", "bad"},
	sunat.Accepted:           {"aceptado por SUNAT", "good"},
	sunat.Rejected:           {"rechazado por SUNAT", "bad"},
	sunat.IssuerUnfit:        {"certificado, RUC o tasa objetados", "bad"},
	sunat.FileRefused:        {"SUNAT no pudo leer el archivo", "bad"},
	sunat.Duplicate:          {"SUNAT ya tiene este número", "warning"},
	sunat.LateBoleta:         {"fuera de plazo, irá en un resumen", "warning"},
	sunat.Ticketed:           {"recibido por SUNAT", "pending"},
	sunat.TicketPending:      {"en proceso", "pending"},
	sunat.TicketLost:         {"SUNAT no encuentra el ticket", "warning"},
	sunat.SummaryRepeats:     {"ya estaba informado", "warning"},
	sunat.SummaryEarly:       {"su fecha aún no llega en SUNAT", "warning"},
	sunat.SummaryRefused:     {"SUNAT no admitió el resumen", "bad"},
	sunat.Absent:             {"SUNAT no lo tiene", "pending"},
	sunat.NumberTaken:        {"el número es de otro comprobante", "bad"},
	sunat.HeldAccepted:       {"el número figura como aceptado", "pending"},
	sunat.HeldRejected:       {"el número figura como rechazado", "warning"},
	sunat.Voided:             {"figura como anulado", "pending"},
	sunat.Inconclusive:       {"sin información", "pending"},
}

// timeline lists what happened to a document, newest first.
func timeline(q store.Queries, d *store.Document) (moments []moment, err error) {
	mail, err := q.Mail(d.ID)
	if err != nil {
		return nil, err
	}
	if mail != nil {
		progress := mailWords[mail.Status]
		moments = append(moments, moment{At: mail.UpdatedAt, Title: "Correo a " + d.MailTo + ": " + progress.words, Tone: progress.tone, Raw: mail.Error})
	}
	if settlement := d.State.Settlement; settlement != nil {
		moments = append(moments, moment{Title: "Una persona registró el resultado", Words: settlement.Reason})
	}
	attempts, err := q.Attempts(d.ID, store.Page{Limit: maxMoments + 1})
	for _, attempt := range attempts[:min(len(attempts), maxMoments)] {
		moments = append(moments, momentOf(attempt))
	}
	if len(attempts) > maxMoments {
		moments = append(moments, moment{Title: "Hubo más intentos antes"})
	}
	return append(moments, moment{At: d.CreatedAt, Title: "Emitido y firmado", Tone: "good"}), err
}

func momentOf(a *store.Attempt) moment {
	reply, meaning := a.Reply, replyWords[a.Outcome]
	m := moment{At: a.StartedAt, Title: operationWords[a.Operation] + ": " + cmp.Or(meaning.words, string(a.Outcome)), Tone: meaning.tone, Words: reply.Message}
	if reply.Code != "" && reply.Code != "0" {
		m.Words = strings.TrimSpace("Código " + reply.Code + ". " + reply.Message)
	}
	if m.Raw = strings.TrimSpace(reply.Failure + "\n" + reply.Raw); len(m.Raw) > maxRawBytes {
		m.Raw = strings.ToValidUTF8(m.Raw[:maxRawBytes], "") + "…"
	}
	return m
}
