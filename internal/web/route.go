package web

import (
	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/view"
)

type handler func(*visit) error

// route is one page or one form's target.
type route struct {
	pattern string
	handle  handler
	need    account.Need
	// public routes need no session.
	public bool
	// maxForm is the most bytes that a POST may have; smallForm unless set.
	maxForm int64
}

var (
	write        = account.Need{Write: true}
	wholeAccount = account.Need{WholeAccount: true}
	administer   = account.Need{Write: true, WholeAccount: true}
)

var routes = []route{
	{pattern: "GET /{$}", handle: goHome, public: true},
	{pattern: "GET /panel/{$}", handle: goHome, public: true},
	{pattern: "/panel/", handle: missingPage},
	{pattern: "GET /assets/{name}", handle: sendAsset, public: true},
	{pattern: "GET " + view.BuyerPath, handle: showToBuyer, public: true},
	{pattern: "GET " + view.BuyerPath + "{token}", handle: showToBuyer, public: true},
	{pattern: "GET " + view.BuyerPath + "{token}/{file}", handle: sendToBuyer, public: true},

	{pattern: "GET /panel/entrar", handle: showSignIn, public: true},
	{pattern: "POST /panel/entrar", handle: signInByKey, public: true},
	{pattern: "GET /panel/entrar/{token}", handle: showLink, public: true},
	{pattern: "POST /panel/entrar/{token}", handle: signInByLink, public: true},
	{pattern: "POST /panel/salir", handle: signOut, public: true},

	{pattern: "GET /panel", handle: showHome},
	{pattern: "GET /panel/elegir", handle: showChooser},
	{pattern: "GET /panel/emitir", handle: withCompany(newSale), need: write},
	{pattern: "POST /panel/emitir", handle: withCompany(postSale), need: write, maxForm: saleForm},
	{pattern: "GET /panel/exportar", handle: withCompany(showExport)},
	{pattern: "GET /panel/exportar/zip", handle: withCompany(sendExport)},

	{pattern: "GET /panel/comprobantes", handle: searchDocuments},
	{pattern: "GET /panel/comprobantes/{id}", handle: withDocument(showDocument)},
	{pattern: "GET /panel/comprobantes/{id}/estado", handle: awaitDocument},
	{pattern: "GET /panel/comprobantes/{id}/archivos/{file}", handle: withDocument(sendFile)},
	{pattern: "GET /panel/comprobantes/{id}/notas/{kind}", handle: withDocument(newNote), need: write},
	{pattern: "POST /panel/comprobantes/{id}/notas/{kind}", handle: withDocument(postNote), need: write, maxForm: saleForm},
	{pattern: "GET /panel/comprobantes/{id}/anular", handle: withDocument(showCancel), need: write},
	{pattern: "POST /panel/comprobantes/{id}/anular", handle: withDocument(cancelDocument), need: write},
	{pattern: "GET /panel/comprobantes/{id}/resolver", handle: withDocument(showSettle), need: write},
	{pattern: "POST /panel/comprobantes/{id}/resolver", handle: withDocument(settleDocument), need: write},
	{pattern: "POST /panel/comprobantes/{id}/reintentar", handle: withDocument(retryDocument), need: write},

	{pattern: "GET /panel/empresas", handle: listCompanies},
	{pattern: "GET /panel/empresas/nueva", handle: showNewCompany, need: administer},
	{pattern: "POST /panel/empresas/nueva", handle: createCompany, need: administer, maxForm: logoForm},
	{pattern: "GET /panel/empresas/{company}", handle: editCompany},
	{pattern: "POST /panel/empresas/{company}", handle: updateCompany, need: write, maxForm: logoForm},
	{pattern: "GET /panel/empresas/{company}/logo", handle: sendLogo},
	{pattern: "GET /panel/empresas/{company}/series", handle: editSeries},
	{pattern: "POST /panel/empresas/{company}/series", handle: saveSeries, need: write},
	{pattern: "GET /panel/empresas/{company}/credenciales", handle: editCredentials},
	{pattern: "POST /panel/empresas/{company}/credenciales", handle: uploadCredentials, need: write, maxForm: certificateForm},
	{pattern: "POST /panel/empresas/{company}/reintentar", handle: retryCompany, need: write},

	{pattern: "GET /panel/claves", handle: listKeys, need: wholeAccount},
	{pattern: "POST /panel/claves", handle: createKey, need: administer},
	{pattern: "POST /panel/claves/{id}/revocar", handle: revokeKey, need: administer},

	{pattern: "GET /panel/webhooks", handle: listWebhooks},
	{pattern: "POST /panel/webhooks", handle: createWebhook, need: write},
	{pattern: "GET /panel/webhooks/{id}", handle: showWebhook},
	{pattern: "POST /panel/webhooks/{id}/rotar", handle: rotateWebhook, need: write},
	{pattern: "POST /panel/webhooks/{id}/reenviar/{event}", handle: redeliverEvent, need: write},
	{pattern: "POST /panel/webhooks/{id}/eliminar", handle: deleteWebhook, need: write},
}
