package web

// outcome names what a form achieved, for the page to which it redirects.
type outcome string

const (
	issued        outcome = "emitido"
	alreadyIssued outcome = "repetido"
	saved         outcome = "guardado"
	revoked       outcome = "revocada"
	cancelAsked   outcome = "anulacion"
	retried       outcome = "reintento"
	deleted       outcome = "eliminado"
)

var outcomeWords = map[outcome]string{
	issued:        "Comprobante emitido.",
	alreadyIssued: "Esta venta ya tenía su comprobante, y es este: no se emitió otro.",
	saved:         "Cambios guardados.",
	revoked:       "Clave revocada.",
	cancelAsked:   "Anulación solicitada.",
	retried:       "Reintento solicitado.",
	deleted:       "Webhook eliminado.",
}

const doneParameter = "hecho"

func (v *visit) finish(path string, done outcome) error {
	return v.redirect(path + "?" + doneParameter + "=" + string(done))
}

// Done says what the last form achieved. The address picks the words but cannot write them.
func (v *visit) Done() string { return outcomeWords[outcome(v.query.Get(doneParameter))] }
