package spanish

import (
	"cmp"
	"regexp"

	"github.com/unavez/unavez/internal/fault"
)

// Problem says how to mend one value: by its field and the way it is wrong, by
// its field alone, or else by the way alone.
func Problem(p fault.Problem) string {
	field := positions.ReplaceAllString(p.Pointer, "")
	return cmp.Or(fieldHelp[field+" "+string(p.Code)], fieldHelp[field], generalHelp[p.Code], generalHelp[fault.Invalid])
}

// positions are the parts of a pointer that change nothing in the advice.
var positions = regexp.MustCompile(`/\d+|/establishment`)

var generalHelp = map[fault.ProblemCode]string{
	fault.Required:   "Completa este dato.",
	fault.Invalid:    "Este dato no es válido.",
	fault.OutOfRange: "Este dato está fuera de lo que SUNAT admite.",
	fault.NotAllowed: "Este dato no corresponde aquí; quítalo.",
	fault.Mismatch:   "Este dato no concuerda con los demás.",
}

const (
	identifyBuyer = "Identifica al cliente. Una factura lleva su RUC; una boleta de más de S/ 700, su documento y su nombre."
	givePrice     = "Escribe un precio mayor que cero. Para un regalo, pon lo que vale y elige «Gratuito» en el IGV."
	giveDiscount  = "Escribe un importe, como 5.00, o un porcentaje, como 10%, menor que lo que se vende."
	giveAdvance   = "Indica una factura o boleta de anticipo vigente, en la misma moneda y con saldo por descontar."
)

// fieldHelp is keyed by a pointer without positions, and perhaps a problem's code.
var fieldHelp = map[string]string{
	"/company_id":     "Elige la empresa.",
	"/type":           "Elige el tipo de comprobante.",
	"/series":         "Usa una serie de cuatro caracteres que corresponda al comprobante: con F para facturas y sus notas (F001), con B para boletas y las suyas (B001).",
	"/issue_date":     "SUNAT admite facturas de hasta 3 días atrás, boletas de hasta 5 (7 por resumen diario) y fechas de hasta 2 días adelante. Una nota no puede ser anterior a su comprobante.",
	"/due_date":       "Revisa el año de la fecha de vencimiento.",
	"/currency":       "Elige una moneda de la lista.",
	"/exchange_rate":  "Escribe el tipo de cambio en soles, como 3.750. Hace falta para la detracción, la percepción, las bolsas y las boletas sin cliente.",
	"/rounding":       "El redondeo va de -1.00 a 1.00, y no puede dejar el total bajo cero.",
	"/note":           "Escribe 200 caracteres como máximo.",
	"/purchase_order": "Escribe 20 caracteres como máximo.",
	"/country_of_use": "Escribe las dos letras del país, como US o CL. Solo va en una exportación de servicios.",

	"/customer":                     identifyBuyer,
	"/customer/id_type":             identifyBuyer,
	"/customer/id_type invalid":     "Elige el tipo de documento. Solo se reconocen sin elegirlo el DNI (8 dígitos) y el RUC (11).",
	"/customer/id_type not_allowed": "Este documento no sirve para esta venta. Una factura lleva RUC; una exportación, un documento extranjero.",
	"/customer/id_number":           "Revisa el número. Un DNI tiene 8 dígitos; un RUC, 11, y el último verifica a los demás. Otros documentos, hasta 15 caracteres.",
	"/customer/id_number required":  identifyBuyer,
	"/customer/name":                "Escribe el nombre o la razón social del cliente, con 3 letras o más.",
	"/customer/address":             "Escribe 500 caracteres como máximo.",
	"/customer/email":               "Escribe un solo correo, como compras@example.com.",

	"/lines":                      "Agrega al menos un ítem con su descripción, cantidad y precio.",
	"/lines out_of_range":         "Los ítems suman más de lo que SUNAT admite, o son demasiados ítems de céntimos. Revisa los importes.",
	"/lines/description":          "Describe lo que vendes, en 500 caracteres como máximo.",
	"/lines/quantity":             "Escribe una cantidad mayor que cero. Las bolsas plásticas se cuentan enteras.",
	"/lines/unit":                 "Elige una unidad de la lista.",
	"/lines/code":                 "Escribe 30 caracteres como máximo.",
	"/lines/unit_price":           givePrice,
	"/lines/unit_value":           givePrice,
	"/lines/affectation":          "Elige un tipo de IGV de la lista.",
	"/lines/affectation mismatch": "La exportación y el arroz con IVAP no se mezclan con otros ítems, y una penalidad va inafecta.",
	"/lines/discount":             giveDiscount,
	"/lines/discount/amount":      giveDiscount,
	"/lines/discount/percent":     giveDiscount,
	"/discount":                   giveDiscount,
	"/discount/amount":            giveDiscount,
	"/discount/percent":           giveDiscount,
	"/service_charge/amount":      "Escribe el recargo sin signo menos.",
	"/service_charge/percent":     "Escribe un porcentaje de 0 a 100.",

	"/installments mismatch":     "Las cuotas deben sumar el total, menos la detracción y la retención si las hay.",
	"/installments required":     "Escribe la fecha y el importe de cada cuota.",
	"/installments out_of_range": "Las cuotas suman más que el comprobante.",
	"/installments/due_date":     "Cada cuota vence después del día de la venta.",
	"/installments/amount":       "Escribe un importe mayor que cero.",
	"/detraction not_allowed":    "La detracción no va con una exportación ni con una percepción, y debe dar más de cero.",
	"/detraction/code":           "Elige el bien o servicio. Pesca y transporte piden datos que este sistema no admite.",
	"/detraction/percent":        "Escribe el porcentaje de la detracción, como 12.",
	"/detraction/account":        "Escribe tu cuenta de detracciones del Banco de la Nación.",
	"/withholding":               "La retención solo va en una factura a un cliente con RUC.",
	"/perception":                "La percepción solo va en una venta al contado, sin detracción ni exportación.",
	"/prepayments":               giveAdvance,
	"/prepayments/series":        giveAdvance,
	"/prepayments/number":        giveAdvance,
	"/prepayments/amount":        "Escribe cuánto del anticipo se descuenta, con impuestos. Es obligatorio si se emitió en otro sistema.",
	"/dispatch_guides/series":    "Escribe la guía como T001-123.",
	"/dispatch_guides/number":    "Escribe la guía como T001-123.",

	"/reference/document_id":   "Solo una factura o boleta vigente admite notas.",
	"/reason_code":             "Elige un motivo que corresponda a este comprobante.",
	"/reason_code not_allowed": "Solo una factura al crédito cambia de cuotas.",
	"/reason":                  "Explica el motivo en una frase breve: de 3 a 100 caracteres en una anulación, y hasta 500 en una nota.",
	"/status":                  "Elige lo que muestra SUNAT.",

	"/ruc":                "Revisa el RUC: son 11 dígitos, y el último verifica a los demás.",
	"/legal_name":         "Escribe la razón social como figura en la ficha RUC, de 3 a 100 caracteres.",
	"/address/street":     "Escribe la calle y el número, de 3 a 200 caracteres.",
	"/address/ubigeo":     "Escribe los 6 dígitos del distrito según el INEI, como 150101.",
	"/address/district":   "Escribe el distrito, hasta 60 caracteres.",
	"/address/province":   "Escribe la provincia, hasta 30 caracteres.",
	"/address/department": "Escribe el departamento, hasta 30 caracteres.",
	"/logo":               "Sube una imagen PNG o JPEG que se vea sobre papel blanco.",
	"/logo out_of_range":  "La imagen es demasiado grande. Guarda una copia de menos de 5 MB y 16 megapíxeles.",
	"/code":               "Escribe los 4 dígitos del local anexo según la ficha RUC, como 0001.",
	"/next_number":        "Escribe el número del próximo comprobante, hasta 99999999. Una serie avanza, pero nunca retrocede.",

	"/certificate":             "Este certificado no sirve. Sube un archivo .p12, .pfx o PEM vigente, que incluya su clave privada RSA.",
	"/certificate required":    "Sube un certificado o escribe el usuario y la clave SOL.",
	"/certificate not_allowed": "Este certificado es de prueba. En producción hace falta uno registrado en SUNAT.",
	"/certificate mismatch":    "El certificado es de otro RUC. Sube el de la empresa, o indica el RUC de su proveedor (PSE).",

	"/certificate unknown_format": "Este archivo no es un certificado. Sube el .p12 o .pfx que descargaste de SUNAT o de tu proveedor, sin comprimir.",
	"/certificate unreadable":     "Este certificado está dañado o guardado de una forma que no podemos leer. Expórtalo de nuevo como .pfx, o muestra el detalle técnico a quien te da soporte.",
	"/certificate no_private_key": "Este archivo no trae la clave privada. Sube el .p12 o .pfx, no el .cer.",
	"/certificate expired":        "Este certificado ya venció. Sube uno vigente.",
	"/certificate not_yet_valid":  "Este certificado aún no entra en vigencia. Súbelo desde su fecha de inicio.",

	"/certificate_password": "Esa contraseña no abre el certificado. Es la que se eligió al descargarlo, no la clave SOL.",
	"/sol_user":             "Escribe el usuario secundario SOL al que pertenece la clave.",
	"/sol_password":         "Escribe la clave SOL. Se pide de nuevo al cambiar el usuario o el OSE.",
	"/client_id":            "Escribe el ID de cliente que acompaña a este secreto.",
	"/client_secret":        "Escribe el secreto que acompaña al ID de cliente.",
	"/provider_ruc":         "Revisa el RUC del proveedor: son 11 dígitos.",
	"/ose_url":              "Escribe la dirección pública del OSE, con https://.",
	"/url":                  "Escribe una dirección pública con https://. Una red privada necesita que el servidor la permita con --allow-private.",
	"/events":               "Marca al menos un evento.",
}
