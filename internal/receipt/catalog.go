package receipt

import "slices"

// Entry is a code with the Spanish name that people read.
type Entry struct{ Code, Name string }

// Catalog is a short list of SUNAT's codes, in the order in which a form offers them.
type Catalog []Entry

// Name returns the code's Spanish name, or the code itself where the catalog has none.
func (c Catalog) Name(code string) string {
	if i := c.index(code); i >= 0 {
		return c[i].Name
	}
	return code
}

func (c Catalog) has(code string) bool { return c.index(code) >= 0 }

func (c Catalog) index(code string) int {
	return slices.IndexFunc(c, func(entry Entry) bool { return entry.Code == code })
}

// Reasons returns the reason codes of a credit or debit note, and nothing for other types.
func (t Type) Reasons() Catalog {
	switch t {
	case CreditNote:
		return creditReasons
	case DebitNote:
		return debitReasons
	default:
		return nil
	}
}

// creditReasons is catalog 09.
var creditReasons = Catalog{
	{"01", "Anulación de la operación"},
	{"02", "Anulación por error en el RUC"},
	{"03", "Corrección por error en la descripción"},
	{"04", "Descuento global"},
	{"05", "Descuento por ítem"},
	{"06", "Devolución total"},
	{"07", "Devolución por ítem"},
	{"08", "Bonificación"},
	{"09", "Disminución en el valor"},
	{"10", "Otros conceptos"},
	{"11", "Ajustes de operaciones de exportación"},
	{"12", "Ajustes afectos al IVAP"},
	{"13", "Corrección del monto pendiente o de las cuotas"},
}

// debitReasons is catalog 10, with the reason for penalties that RS 000048-2026 added.
var debitReasons = Catalog{
	{"01", "Intereses por mora"},
	{"02", "Aumento en el valor"},
	{"03", "Otros conceptos"},
	{"11", "Ajustes de operaciones de exportación"},
	{"12", "Ajustes afectos al IVAP"},
	{"13", "Penalidades"},
}

// IDTypes names the buyers' identity documents; its codes are IDType values.
var IDTypes = Catalog{
	{string(RUC), "RUC"},
	{string(DNI), "DNI"},
	{string(CE), "Carné de extranjería"},
	{string(Passport), "Pasaporte"},
	{string(Foreign), "Documento extranjero"},
}

// Soles is the default currency, and that of detracción and perception in any document.
const Soles = "PEN"

// Currencies names the usual currencies as an amount in words ends. SUNAT takes many more.
var Currencies = Catalog{
	{Soles, "SOLES"},
	{"USD", "DÓLARES AMERICANOS"},
	{"EUR", "EUROS"},
	{"ARS", "PESOS ARGENTINOS"},
	{"AUD", "DÓLARES AUSTRALIANOS"},
	{"BOB", "BOLIVIANOS"},
	{"BRL", "REALES BRASILEÑOS"},
	{"CAD", "DÓLARES CANADIENSES"},
	{"CHF", "FRANCOS SUIZOS"},
	{"CLP", "PESOS CHILENOS"},
	{"CNY", "YUANES"},
	{"COP", "PESOS COLOMBIANOS"},
	{"GBP", "LIBRAS ESTERLINAS"},
	{"JPY", "YENES"},
	{"KRW", "WONES SURCOREANOS"},
	{"MXN", "PESOS MEXICANOS"},
	{"PYG", "GUARANÍES"},
	{"SEK", "CORONAS SUECAS"},
	{"UYU", "PESOS URUGUAYOS"},
}

// Units names the usual units of measure. SUNAT takes many more.
var Units = Catalog{
	{"NIU", "Unidad"}, {"ZZ", "Servicio"}, {"KGM", "Kilogramo"}, {"GRM", "Gramo"}, {"TNE", "Tonelada"},
	{"LBR", "Libra"}, {"ONZ", "Onza"}, {"LTR", "Litro"}, {"MLT", "Mililitro"}, {"GLL", "Galón"},
	{"MTR", "Metro"}, {"CMT", "Centímetro"}, {"KTM", "Kilómetro"}, {"FOT", "Pie"}, {"INH", "Pulgada"},
	{"MTK", "Metro cuadrado"}, {"FTK", "Pie cuadrado"}, {"MTQ", "Metro cúbico"},
	{"BX", "Caja"}, {"PK", "Paquete"}, {"BG", "Bolsa"}, {"SA", "Saco"}, {"BO", "Botella"}, {"CA", "Lata"},
	{"BJ", "Balde"}, {"CY", "Cilindro"}, {"BLL", "Barril"}, {"RO", "Rollo"}, {"TU", "Tubo"}, {"RM", "Resma"},
	{"C62", "Pieza"}, {"PR", "Par"}, {"DZN", "Docena"}, {"CEN", "Ciento"}, {"MIL", "Millar"},
	{"SET", "Juego"}, {"KT", "Kit"},
	{"HUR", "Hora"}, {"DAY", "Día"}, {"MON", "Mes"}, {"ANN", "Año"}, {"KWH", "Kilovatio hora"},
}

// Legends holds the texts of catalog 52. Those of 1000 and 2012 depend on the document.
var Legends = Catalog{
	{"1000", "Monto en letras"},
	{"1002", "TRANSFERENCIA GRATUITA DE UN BIEN Y/O SERVICIO PRESTADO GRATUITAMENTE"},
	{"2000", "COMPROBANTE DE PERCEPCIÓN"},
	{"2001", "BIENES TRANSFERIDOS EN LA AMAZONÍA REGIÓN SELVA PARA SER CONSUMIDOS EN LA MISMA"},
	{"2002", "SERVICIOS PRESTADOS EN LA AMAZONÍA REGIÓN SELVA PARA SER CONSUMIDOS EN LA MISMA"},
	{"2003", "CONTRATOS DE CONSTRUCCIÓN EJECUTADOS EN LA AMAZONÍA REGIÓN SELVA"},
	{"2004", "Agencia de Viaje - Paquete turístico"},
	{"2005", "Venta realizada por emisor itinerante"},
	{"2006", "Operación sujeta a detracción"},
	{"2007", "Operación sujeta al IVAP"},
	{"2008", "VENTA EXONERADA DEL IGV-ISC-IPM. PROHIBIDA LA VENTA FUERA DE LA ZONA COMERCIAL DE TACNA"},
	{"2009", "PRIMERA VENTA DE MERCANCÍA IDENTIFICABLE ENTRE USUARIOS DE LA ZONA COMERCIAL"},
	{"2010", "Restitución Simplificada de Derechos Arancelarios"},
	{"2011", "EXPORTACIÓN DE SERVICIOS - DECRETO LEGISLATIVO Nº 919"},
	{"2012", "Observaciones sobre el traslado de mercaderías"},
}

// Detractions names the goods and services of catalog 54.
var Detractions = Catalog{
	{"001", "Azúcar y melaza de caña"},
	{"002", "Arroz"},
	{"003", "Alcohol etílico"},
	{"004", "Recursos hidrobiológicos"},
	{"005", "Maíz amarillo duro"},
	{"007", "Caña de azúcar"},
	{"008", "Madera"},
	{"009", "Arena y piedra"},
	{"010", "Residuos, subproductos y desechos"},
	{"011", "Bienes gravados con el IGV por renuncia a la exoneración"},
	{"012", "Intermediación laboral y tercerización"},
	{"013", "Animales vivos"},
	{"014", "Carnes y despojos comestibles"},
	{"015", "Abonos, cueros y pieles de origen animal"},
	{"016", "Aceite de pescado"},
	{"017", "Harina, polvo y pellets de pescado y mariscos"},
	{"019", "Arrendamiento de bienes muebles"},
	{"020", "Mantenimiento y reparación de bienes muebles"},
	{"021", "Movimiento de carga"},
	{"022", "Otros servicios empresariales"},
	{"023", "Leche"},
	{"024", "Comisión mercantil"},
	{"025", "Fabricación de bienes por encargo"},
	{"026", "Servicio de transporte de personas"},
	{"027", "Servicio de transporte de carga"},
	{"028", "Transporte de pasajeros"},
	{"030", "Contratos de construcción"},
	{"031", "Oro gravado con el IGV"},
	{"032", "Páprika y otros ajíes o pimientas"},
	{"034", "Minerales metálicos no auríferos"},
	{"035", "Bienes exonerados del IGV"},
	{"036", "Oro y demás minerales metálicos exonerados del IGV"},
	{"037", "Demás servicios gravados con el IGV"},
	{"038", "Espectáculos públicos gravados con el IGV"},
	{"039", "Minerales no metálicos"},
	{"040", "Bien inmueble gravado con el IGV"},
	{"041", "Plomo"},
	{"042", "Ladrillos y artículos similares de cerámica"},
	{"043", "Estructuras metálicas para la construcción"},
	{"044", "Beneficio de minerales metálicos gravado con el IGV"},
	{"045", "Minerales de oro y sus concentrados gravados con el IGV"},
	{"046", "Cobre gravado con el IGV"},
	{"047", "Plata gravada con el IGV"},
	{"099", "Ley 30737"},
}
