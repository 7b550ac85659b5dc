package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/unavez/unavez/internal/testenv"
)

// chromium is one tab. Any warning in its console, such as a breach of the CSP, fails the test.
type chromium struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func startChromium(t *testing.T) chromium {
	// chromedp turns background networking off, and the sandbox too if it runs as root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WindowSize(1200, 900))
	b := chromium{t: t, downloads: t.TempDir()}
	limited, giveUp := context.WithTimeout(context.Background(), 2*time.Minute)
	allocator, quit := chromedp.NewExecAllocator(limited, options...)
	b.ctx, _ = chromedp.NewContext(allocator) // quit closes it
	console, read := chromedp.Console(b.ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			if err != nil {
				return
			}
			if message.Type == "error" || message.Type == "warning" || message.IsException() {
				t.Errorf("the console says: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		quit()
		giveUp()
		<-read
	})
	if _, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads,
	}); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b chromium) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func labelled(text string) string {
	return fmt.Sprintf(`//main//*[self::a or self::button][normalize-space()=%q]`, text)
}

func (b chromium) click(text string) {
	b.t.Helper()
	b.do(chromedp.Click(labelled(text)))
}

func (b chromium) typeIn(field, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(fmt.Sprintf(`[name=%q]`, field)), text))
}

// sees waits until a loaded page shows a text, through any navigation under way.
func (b chromium) sees(text string) {
	b.t.Helper()
	eventually(b.t, text, func() bool {
		shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState == "complete" ? document.body.innerText : ""`))
		return strings.Contains(strings.Join(strings.Fields(shown), " "), text)
	})
}

func (b chromium) evaluate(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b chromium) saves(name, start string) {
	b.t.Helper()
	eventually(b.t, name, func() bool {
		content, _ := os.ReadFile(filepath.Join(b.downloads, name)) // it is absent until it is whole
		return strings.HasPrefix(string(content), start)
	})
}

func TestDashboardInChromium(t *testing.T) {
	b, s := startChromium(t), newInstall(t).serve("--summary-interval", "0")
	b.do(chromedp.Navigate(s.URL + signInLink.FindString(s.Printed)))
	b.click("Entrar al panel")
	b.sees("Aún no hay comprobantes")
	b.click("Emitir comprobante")
	b.sees("El total aparece aquí")

	b.do(chromedp.Click(chromedp.CSS(`[value=factura]`)))
	b.typeIn("/lines/0/description", "Café")
	b.typeIn("/lines/0/quantity", "2")
	b.typeIn("/lines/0/unit_price", "59,000")
	b.sees("puede leerse de dos maneras")
	b.do(chromedp.KeyEvent(kb.Backspace))
	b.sees("Importe total S/ 118.00")
	b.typeIn("/customer/id_number", buyerRUC)
	b.typeIn("/customer/name", markupName)
	if _, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter)); err != nil || len(s.demo().documents("")) > 0 {
		t.Fatalf("Enter must only check the sale: %v", err)
	}
	b.sees("Importe total S/ 118.00")
	// SUNAT is away at first, so that the page has to learn of the verdict by itself.
	s.demo().setFaults(`{"fault": "down"}`)
	b.do(chromedp.DoubleClick(labelled("Emitir")))
	b.sees("Factura F001-1 Pendiente")
	s.demo().setFaults(`{}`)
	b.sees("Factura F001-1 Aceptado")
	b.sees(markupName)
	b.do(chromedp.Reload())

	b.click("XML")
	b.saves(demoRUC+"-01-F001-1.xml", "<?xml")
	b.click("CDR")
	b.saves("R-"+demoRUC+"-01-F001-1.zip", "PK")
	b.evaluate(`const pdf = document.querySelector("[href$='/pdf']"); pdf.target = pdf.download = ""`) // as "Save link as" would
	b.click("Ver el PDF")
	b.saves(demoRUC+"-01-F001-1.pdf", "%PDF")

	b.click("Nota de crédito o débito")
	b.sees("Devuelve el importe completo")
	b.click("Algunos ítems")
	b.sees("Vendido: 2")
	b.typeIn("part-1", "1")
	b.sees("Importe total S/ 59.00")
	b.click("Emitir")
	b.sees("Nota de crédito FC01-1 Aceptado")
	b.click("Anular")
	b.sees("Anular FC01-1")
	b.typeIn("/reason", "Emitida por error")
	b.click("Anular el comprobante")
	b.sees("Nota de crédito FC01-1 Anulado")

	issued := s.demo().documents("")
	if len(issued) != 2 {
		t.Fatalf("a sale and a note made %d documents", len(issued))
	}
	b.do(chromedp.EmulateViewport(360, 740))
	company := "/panel/empresas/" + issued[1].CompanyID
	for _, path := range append([]string{strings.TrimPrefix(issued[1].Links.Public, s.URL), "/panel/comprobantes/" + issued[1].ID,
		"/panel/emitir", "/panel/exportar", "/panel/claves", company, company + "/series", company + "/credenciales"}, pagesOfAll...) {
		b.do(chromedp.Navigate(s.URL + path))
		if spill := b.evaluate(`String(document.documentElement.scrollWidth - document.documentElement.clientWidth)`); spill != "0" {
			t.Errorf("%s is %s pixels wider than a phone", path, spill)
		}
	}
	b.do(chromedp.Click(chromedp.CSS(`.bar button`)))
	b.sees("Entra al panel")
}
