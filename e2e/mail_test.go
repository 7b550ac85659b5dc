package e2e

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

// mailbox is a real SMTP server, testdata/smtp_server.py.
type mailbox struct {
	t     *testing.T
	port  string
	taken chan takenMail
}

// takenMail is a mail as Python's parser reads it.
type takenMail struct {
	Recipients []string          `json:"recipients"`
	Encrypted  bool              `json:"encrypted"`
	Headers    map[string]string `json:"headers"`
	Text       string            `json:"text"`
	Files      map[string][]byte `json:"files"`
}

func startMailbox(t *testing.T, args ...string) *mailbox {
	// The Python that has the module is the one beside its program.
	python := filepath.Join(filepath.Dir(testenv.Program(t, "aiosmtpd")), "python3")
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	command := exec.CommandContext(t.Context(), python, append([]string{"testdata/smtp_server.py"}, args...)...)
	command.ExtraFiles = append(command.ExtraFiles, socket)
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's end kills it
	box := &mailbox{t, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), make(chan takenMail, 100)}
	go func() {
		for lines := jsontext.NewDecoder(output); ; {
			var mail takenMail
			if json.UnmarshalDecode(lines, &mail) != nil {
				return
			}
			box.taken <- mail
		}
	}()
	return box
}

func (b *mailbox) flags(more ...string) []string {
	return append([]string{"--smtp-host", "127.0.0.1", "--smtp-port", b.port, "--smtp-user", "shop", "--smtp-password", "clave-secreta",
		"--mail-from", "comprobantes@example.com", "--mail-in-test"}, more...)
}

func (b *mailbox) next() (mail takenMail) {
	b.t.Helper()
	select {
	case mail = <-b.taken:
	case <-time.After(30 * time.Second):
		b.t.Fatal("no mail came")
	}
	return mail
}

func saleMailedTo(address string) string {
	return object(nil, `"type": "boleta"`, aLine, `"customer": {"id_type": "dni", "id_number": "12345678", "name": "Ana Ñahui", `+property("email", address)+`}`)
}

// mailWhen waits until a document's mail passes a check.
func (c caller) mailWhen(id string, ready func(view.Mail) bool) (mail view.Mail) {
	c.t.Helper()
	c.reaches(id, receipt.Accepted)
	eventually(c.t, "the mail of "+id, func() bool {
		mail = decode[view.Mail](c.get("/v1/documents/" + id + "/mail").is(http.StatusOK))
		return ready(mail)
	})
	return mail
}

func mailFinished(mail view.Mail) bool { return mail.Status != store.NoticePending }

func mailRefused(mail view.Mail) bool { return mail.Error != nil }

func TestMailReachesTheBuyer(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		box := startMailbox(t)
		c := in.serve(box.flags()...).demo()
		company := decode[view.List[view.Company]](c.get("/v1/companies")).Data[0]
		c.send(http.MethodPatch, "/v1/companies/"+company.ID, `{"trade_name": "Café \"Sol\"\r\nBcc: otro@example.com"}`).is(http.StatusOK)
		c.post("/v1/documents", saleMailedTo("ana@example.com\r\nBcc: otro@example.com")).refused(http.StatusUnprocessableEntity, fault.ValidationFailed)
		c.setFaults(`{"fault": "reject", "count": 1}`)
		rejected := c.reaches(c.issue(saleMailedTo("ana@example.com")).ID, receipt.Rejected)
		c.get(rejected.Links.Self+"/mail").refused(http.StatusNotFound, fault.NotFound)

		sale := c.issue(saleMailedTo("ana@example.com"))
		mail := box.next()
		if !slices.Equal(mail.Recipients, []string{"ana@example.com"}) || mail.Headers["bcc"] != "" ||
			mail.Headers["subject"] != `[PRUEBA] Boleta de venta electrónica B001-2 de Café "Sol" Bcc: otro@example.com` ||
			mail.Headers["from"] != `"Café \"Sol\" Bcc: otro@example.com" <comprobantes@example.com>` {
			t.Errorf("it went to %v with %q", mail.Recipients, mail.Headers)
		}
		for _, want := range []string{"Hola, Ana Ñahui:", "no tiene valor tributario", "Importe total: S/ 118.00", sale.Links.Public} {
			if !strings.Contains(mail.Text, want) {
				t.Errorf("%q is not in:\n%s", want, mail.Text)
			}
		}
		for name, link := range map[string]string{demoRUC + "-03-B001-2.xml": sale.Links.XML, demoRUC + "-03-B001-2.pdf": sale.Links.PDF} {
			if !bytes.Equal(mail.Files[name], []byte(c.get(link).is(http.StatusOK).body)) {
				t.Errorf("the attached %s differs from the download", name)
			}
		}

		refused, delayed := c.issue(saleMailedTo("nadie@example.com")), c.issue(saleMailedTo("tarde@example.com"))
		if got := c.mailWhen(delayed.ID, mailFinished); got.Status != store.NoticeDelivered || got.AttemptCount != 3 || box.next().Recipients[0] != got.To {
			t.Errorf("a mail that was put off twice is %+v", got)
		}
		if got := c.mailWhen(refused.ID, mailFinished); got.Status != store.NoticeFailed || got.AttemptCount != 1 || !strings.Contains(*got.Error, "No such user") {
			t.Errorf("a mail that was refused for good is %+v", got)
		}
		if len(box.taken) > 0 {
			t.Errorf("one mail too many came: %v", (<-box.taken).Headers)
		}
	})
}

func TestMailFromTestOnlyIfAsked(t *testing.T) {
	c := newInstall(t).serve("--smtp-host", "127.0.0.1", "--smtp-port", "1", "--mail-from", "comprobantes@example.com").demo()
	sale := c.reaches(c.issue(saleMailedTo("ana@example.com")).ID, receipt.Accepted)
	c.get(sale.Links.Self+"/mail").refused(http.StatusNotFound, fault.NotFound)
}

func TestMailWaitsOutWrongSettings(t *testing.T) {
	in, box := newInstall(t), startMailbox(t)
	node := in.serve(box.flags("--smtp-tls", "starttls", "--summary-interval", "10ms")...)
	key := node.demo().key
	sale := node.as(key).issue(saleMailedTo("ana@example.com"))
	node.as(key).mailWhen(sale.ID, mailRefused)
	cancelled := node.as(key).reaches(node.as(key).issue(saleMailedTo("eva@example.com")).ID, receipt.Accepted)
	node.as(key).post(cancelled.Links.Self+"/cancel", `{"reason": "Error en el importe"}`).is(http.StatusAccepted)
	node.as(key).reaches(cancelled.ID, receipt.Cancelled)
	if err := node.Stop(); err != nil || !strings.Contains(node.log(), "does not support STARTTLS") {
		t.Errorf("the log does not say that TLS is lacking (%v):\n%s", err, node.log())
	}

	node = in.serve(box.flags("--smtp-password", "clave-equivocada")...)
	eventually(t, "a refused login", func() bool { return strings.Contains(node.log(), "Wrong password") })
	shown := node.as(key).get(sale.Links.Self + "/mail").is(http.StatusOK).body
	if err := node.Stop(); err != nil || strings.Contains(node.log()+shown, "clave-equivocada") || len(box.taken) > 0 {
		t.Errorf("the password was shown or the mail was sent (%v):\n%s%s", err, node.log(), shown)
	}

	c := in.serve(box.flags()...).as(key)
	eventually(t, "the cancelled document's mail to be dropped", func() bool {
		return decode[view.Mail](c.get(cancelled.Links.Self+"/mail")).Status == store.NoticeFailed
	})
	if to := box.next().Recipients[0]; to != "ana@example.com" {
		t.Errorf("a mail went to %s", to)
	}
}

func TestMailOverTLS(t *testing.T) {
	pem := filepath.Join(t.TempDir(), "server.pem")
	output, err := exec.Command(testenv.Program(t, "openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
		"-subj", "/CN=mail", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, security := range []string{"starttls", "implicit"} {
		t.Run(security, func(t *testing.T) {
			in, box := newInstall(t), startMailbox(t, security, pem)
			wary := in.serve(box.flags("--smtp-tls", security)...)
			wary.demo().mailWhen(wary.demo().issue(saleMailedTo("ana@example.com")).ID, mailRefused)
			if err := wary.Stop(); err != nil || !strings.Contains(wary.log(), "certificate") {
				t.Errorf("the log does not blame an unknown certificate (%v):\n%s", err, wary.log())
			}
			trusting := in.serveCommand(box.flags("--smtp-tls", security)...)
			trusting.Env = append(trusting.Env, "SSL_CERT_FILE="+pem)
			in.start(trusting)
			if !box.next().Encrypted {
				t.Error("the mail came in the clear")
			}
		})
	}
}

func TestMailFlagsAreChecked(t *testing.T) {
	in := newInstall(t)
	for want, flags := range map[string]string{
		"needs --smtp-host": "--mail-in-test",
		"--mail-from must":  "--smtp-host 127.0.0.1",
		"with --smtp-port":  "--smtp-host 127.0.0.1:25",
		"together":          "--smtp-host 127.0.0.1 --smtp-user shop",
	} {
		in.fails(want, strings.Fields("serve --listen 127.0.0.1:0 "+flags)...)
	}
}
