package spanish

import (
	"cmp"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// Notice is a heading and what to do about it.
type Notice struct{ Title, Advice string }

var attentions = map[receipt.AttentionCode]Notice{
	receipt.CredentialsRefused: {"SUNAT rechaza el usuario SOL",
		"Revisa el usuario secundario, su clave y su permiso de envío, y guárdalos en las credenciales de la empresa. Lo pendiente saldrá solo."},
	receipt.IssuerUnfit: {"SUNAT objeta el certificado, el RUC o la tasa",
		"Comprueba en SOL que el certificado esté registrado y el RUC activo y habido. Luego sube las credenciales o reintenta un comprobante: los envíos están detenidos."},
	receipt.NumberTaken: {"Otro sistema ya usó el número",
		"Adelanta la serie más allá del último número que emitió el otro sistema, y vuelve a emitir el comprobante rechazado."},
	receipt.FileRefused: {"SUNAT no pudo leer el archivo",
		"El comprobante sigue pendiente: no lo emitas otra vez. Reintenta y, si se repite, avisa a quien administra este servidor."},
	receipt.Unconfirmed: {"No se pudo confirmar con SUNAT",
		"No lo emitas otra vez. Búscalo en la consulta de validez de SUNAT y registra aquí el resultado."},
	receipt.DeadlineNear: {"El plazo de envío está por vencer",
		"SUNAT aún no responde. Mira los intentos del comprobante y, si el problema son las credenciales, corrígelas hoy."},
	receipt.CertificateExpiring: {"El certificado digital está por vencer",
		"Sin un certificado vigente la empresa no puede emitir. Registra uno nuevo en SOL y súbelo aquí."},
	receipt.Restored: {"Los datos se restauraron de una copia",
		"Pudieron emitirse comprobantes después de la copia. Busca en SOL el último número de cada serie y confirma aquí el siguiente."},
}

// Attention says what a document, a series or a company needs of a person.
func Attention(code receipt.AttentionCode) Notice { return attentions[code] }

// DocumentAttention is Attention for a document, which can also be in doubt after its verdict.
func DocumentAttention(state receipt.State) Notice {
	if state.Attention.Code == receipt.Unconfirmed && state.Status().Settled() {
		return Notice{"SUNAT lo aceptó cuando ya se daba por rechazado", "Si la venta se emitió otra vez, hay dos comprobantes válidos: emite una nota de crédito por uno."}
	}
	return Attention(state.Attention.Code)
}

// These tell of a refusal that carries no attention code.
var (
	Rejected     = Notice{"Comprobante rechazado", "No tiene valor tributario y su número no se vuelve a usar. Si la operación sigue en pie y no tiene otro comprobante, corrígelo y emite otro."}
	Replaced     = Notice{"Comprobante rechazado", "No tiene valor tributario. Ya se emitió otro en su lugar: está entre los relacionados."}
	NotCancelled = Notice{"No se pudo anular", "El comprobante sigue vigente. Para dejar sin efecto una venta, emite una nota de crédito."}
)

var (
	brokenForm = Notice{"No se pudo leer el formulario", "Vuelve a abrir la página e inténtalo otra vez."}
	reusedForm = Notice{"Este formulario ya se envió con otros datos",
		"El primer envío quedó registrado y este no. Si de verdad es una operación distinta, envíalo de nuevo."}
	tryAgain = "Espera un momento y envía lo mismo otra vez: no se hará dos veces."
)

var refusals = map[fault.Code]Notice{
	fault.Unauthorized:         {"Esa clave no existe o fue revocada", "Cópiala completa: empieza con uv_test_ o uv_live_."},
	fault.Forbidden:            {"Tu clave no permite hacer esto", "Es de solo lectura o está limitada a una empresa. Pide otra a quien administra la cuenta."},
	fault.NotFound:             {"No encontramos lo que buscas", "Revisa el enlace. Puede estar incompleto o ser de otra cuenta o de otro entorno."},
	fault.MethodNotAllowed:     brokenForm,
	fault.JSONInvalid:          brokenForm,
	fault.UnsupportedMediaType: brokenForm,
	fault.PayloadTooLarge:      {"El envío es demasiado grande", "Un logo puede pesar hasta 5 MB y un certificado, 100 KB. Vuelve atrás y elige un archivo más liviano."},
	fault.ValidationFailed:     {"Revisa los datos marcados", "Todavía no se guardó ni se emitió nada."},
	fault.FilterInvalid:        {"Revisa la búsqueda", "Uno de los filtros tiene un valor que no existe."},
	fault.RateLimited:          {"Demasiadas solicitudes seguidas", tryAgain},
	fault.Internal:             {"El servidor falló", tryAgain},
	fault.DatabaseUnavailable:  {"La base de datos no responde", tryAgain},
	fault.Overloaded:           {"El servidor está ocupado", tryAgain},

	fault.KeyRequired:   brokenForm,
	fault.KeyMissing:    brokenForm,
	fault.KeyInvalid:    brokenForm,
	fault.KeyReused:     reusedForm,
	fault.KeyConflict:   reusedForm,
	fault.KeyInProgress: {"El primer envío aún no termina", tryAgain},

	fault.ExternalIDConflict:     {"Esta venta ya tiene comprobante", "Ahora no se emitió nada. Míralo antes de emitir otro."},
	fault.DocumentNotReplaceable: {"Ese comprobante no se puede reemplazar", "Solo se reemplaza uno rechazado, y una sola vez."},
	fault.DocumentNotCancellable: {"Este comprobante no se puede anular",
		"Se anula hasta 7 días después de emitido, si no fue rechazado ni tiene notas o facturas que dependan de él. En otro caso, emite una nota de crédito."},
	fault.DocumentNotSettleable: {"Este comprobante ya no espera tu confirmación", "Solo se registra a mano el resultado de uno que no se pudo confirmar con SUNAT."},
	fault.CreditExceedsOriginal: {"La nota supera lo que queda del comprobante",
		"Las notas de crédito juntas no pueden pasar del original, ni en cantidad ni en importe. Acredita solo lo que queda, con su mismo tipo de IGV."},
	fault.CompanyExists:   {"Ya hay una empresa con ese RUC", "Búscala en la lista de empresas."},
	fault.CompanyNotReady: {"La empresa aún no puede emitir", "Necesita un certificado vigente, su usuario SOL y una serie para este tipo de comprobante. Complétalos en la página de la empresa."},
	fault.SeriesPaused:    {"La serie está en pausa", "Elige otra, o confirma su siguiente número en la página de la empresa."},
	fault.CDRNotAvailable: {"No hay constancia de SUNAT", "El CDR llega con la respuesta de SUNAT, y a veces SUNAT acepta sin entregarlo."},
}

// Refusal says why a request came to nothing.
func Refusal(code fault.Code) Notice { return cmp.Or(refusals[code], refusals[fault.Internal]) }

var changeNames = map[receipt.Change]string{
	receipt.DocumentAccepted:     "Comprobante aceptado",
	receipt.DocumentRejected:     "Comprobante rechazado",
	receipt.DocumentCancelled:    "Comprobante anulado",
	receipt.DocumentCancelFailed: "Anulación rechazada",
	receipt.DocumentAttention:    "Comprobante requiere atención",
	receipt.CompanyAttention:     "Empresa requiere atención",
}

// Change names a type of event.
func Change(change receipt.Change) string { return cmp.Or(changeNames[change], string(change)) }
