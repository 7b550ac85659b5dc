package e2e

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// clerk is a person at the dashboard, with a browser that runs no script.
type clerk struct {
	t      *testing.T
	url    string
	client *http.Client
}

func (s *server) stranger() clerk {
	jar, _ := cookiejar.New(nil) // it has no error without options
	return clerk{s.t, s.URL, &http.Client{Jar: jar, Transport: httpClient.Transport, Timeout: httpClient.Timeout}}
}

func (s *server) clerk(key string) clerk {
	s.t.Helper()
	c := s.stranger()
	c.open("/").form("Entrar").send("key", key).isAt("/panel")
	return c
}

// webPage is where a request ended, after any redirects.
type webPage struct {
	reply
	clerk clerk
	at    *url.URL
	root  *html.Node
}

// request takes headers as name, value pairs. It is safe in any goroutine.
func (c clerk) request(method, path string, body io.Reader, headers ...string) webPage {
	p := webPage{reply: reply{t: c.t}, clerk: c, at: &url.URL{}, root: &html.Node{}}
	request, err := http.NewRequest(method, c.url+path, body)
	if err != nil {
		p.body = err.Error()
		return p
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := c.client.Do(request)
	if p.reply = (caller{t: c.t}).replyOf(response, err); err == nil {
		p.at = response.Request.URL
		p.root, _ = html.Parse(strings.NewReader(p.body)) // any text is HTML
	}
	return p
}

func (c clerk) visit(path string) webPage { return c.request(http.MethodGet, path, nil) }

// open visits a page that must be there.
func (c clerk) open(path string) webPage {
	c.t.Helper()
	p := c.visit(path)
	p.is(http.StatusOK)
	return p
}

func (c clerk) postForm(path string, values url.Values, headers ...string) webPage {
	return c.request(http.MethodPost, path, strings.NewReader(values.Encode()), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func textOf(node *html.Node) string {
	var words []string
	for each := range node.Descendants() {
		if each.Type == html.TextNode {
			words = append(words, strings.Fields(each.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func attributeOf(node *html.Node, name string) (value string, present bool) {
	i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return node.Attr[i].Val, true
}

func elementsIn(root *html.Node, tags ...string) (found []*html.Node) {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && slices.Contains(tags, node.Data) {
			found = append(found, node)
		}
	}
	return found
}

// says ends the test unless the page has a status and shows each of the texts.
func (p webPage) says(status int, texts ...string) webPage {
	p.t.Helper()
	for _, text := range append(texts, "") {
		if shown := textOf(p.root); p.status != status || !strings.Contains(shown, text) {
			p.t.Fatalf("%s is %d, and should be %d with %q:\n%.3000s", p.at, p.status, status, text, cmp.Or(shown, p.body))
		}
	}
	return p
}

func (p webPage) shows(texts ...string) webPage {
	p.t.Helper()
	return p.says(http.StatusOK, texts...)
}

// lacks looks in the markup too.
func (p webPage) lacks(texts ...string) webPage {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.body, text) {
			p.t.Fatalf("%s has %q:\n%.3000s", p.at, text, textOf(p.root))
		}
	}
	return p
}

func (p webPage) isAt(path string) webPage {
	p.t.Helper()
	if p.at.Path != path {
		p.t.Fatalf("came to %s and not %s:\n%.2000s", p.at, path, textOf(p.root))
	}
	return p
}

// target returns where an element's attribute leads, or this page if it has none.
func (p webPage) target(node *html.Node, attribute string) string {
	p.t.Helper()
	written, _ := attributeOf(node, attribute)
	target, err := p.at.Parse(written)
	if err != nil {
		p.t.Fatal(err)
	}
	return target.RequestURI()
}

// follow clicks the first link with a text.
func (p webPage) follow(text string) webPage {
	p.t.Helper()
	for _, anchor := range elementsIn(p.root, "a") {
		if textOf(anchor) == text {
			return p.clerk.visit(p.target(anchor, "href"))
		}
	}
	p.t.Fatalf("%s has no link %q:\n%.2000s", p.at, text, textOf(p.root))
	return p
}

// webForm holds what a browser would send on pressing one button.
type webForm struct {
	clerk  clerk
	action string
	values url.Values
}

func (p webPage) form(button string) webForm {
	p.t.Helper()
	for _, form := range elementsIn(p.root, "form") {
		buttons := elementsIn(form, "button")
		if i := slices.IndexFunc(buttons, func(b *html.Node) bool { return textOf(b) == button }); i >= 0 {
			f := webForm{p.clerk, p.target(form, "action"), url.Values{}}
			for _, control := range append(elementsIn(form, "input", "select"), buttons[i]) {
				if name, value, sent := controlValue(control); sent {
					f.values.Set(name, value)
				}
			}
			return f
		}
	}
	p.t.Fatalf("%s has no button %q:\n%.2000s", p.at, button, textOf(p.root))
	return webForm{}
}

func controlValue(control *html.Node) (name, value string, sent bool) {
	name, sent = attributeOf(control, "name")
	value, _ = attributeOf(control, "value")
	for i, option := range elementsIn(control, "option") {
		if _, selected := attributeOf(option, "selected"); selected || i == 0 {
			value, _ = attributeOf(option, "value")
		}
	}
	kind, _ := attributeOf(control, "type")
	if kind == "checkbox" {
		value = "on"
	}
	if kind == "checkbox" || kind == "radio" {
		_, sent = attributeOf(control, "checked")
	}
	return name, value, sent
}

// with types over fields, given as name, value pairs.
func (f webForm) with(pairs ...string) webForm {
	f.values = maps.Clone(f.values)
	for pair := range slices.Chunk(pairs, 2) {
		f.values.Set(pair[0], pair[1])
	}
	return f
}

func (f webForm) send(pairs ...string) webPage {
	return f.clerk.postForm(f.action, f.with(pairs...).values)
}

// attach sends the form with one file.
func (f webForm) attach(field string, content []byte) webPage {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name := range f.values {
		if name != field {
			_ = parts.WriteField(name, f.values.Get(name)) // a buffer takes anything
		}
	}
	file, _ := parts.CreateFormFile(field, "archivo")
	_, _ = file.Write(content)
	_ = parts.Close()
	return f.clerk.request(http.MethodPost, f.action, &body, "Content-Type", parts.FormDataContentType(), "Expect", "100-continue")
}

// saleForm is a boleta for one thing at a price, ready to issue.
func (c clerk) saleForm(price string) webForm {
	c.t.Helper()
	return c.open("/panel/emitir").form("Emitir").with("/lines/0/description", "Café", "/lines/0/unit_price", price)
}

func (p webPage) documentID() string { return strings.TrimPrefix(p.at.Path, "/panel/comprobantes/") }
