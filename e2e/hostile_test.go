package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http/httputil"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/testenv"
)

const bodyLimit = 2 << 20

// checkPeakMemory fails the test if the process was ever resident in more than a number of megabytes.
func (s *server) checkPeakMemory(limitMB int) {
	s.t.Helper()
	if *raceBinary {
		s.t.Skip("the race detector multiplies memory")
	}
	if runtime.GOOS != "linux" {
		testenv.Lacks(s.t, "Linux, to read a process's peak memory")
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		s.t.Fatalf("the process has no peak memory, so it has ended: %v", err)
	}
	kibibytes, _ := strconv.Atoi(string(match[1]))
	peakMB := kibibytes * 1024 / 1e6
	if s.t.Logf("peak memory: %d MB", peakMB); peakMB >= limitMB {
		s.t.Errorf("the process took %d MB, and may take under %d", peakMB, limitMB)
	}
}

// upload posts a sale and, unlike net/http, always hears a refusal that comes before the body is sent.
func (c caller) upload(body string, chunked bool) reply {
	framing := "Content-Length: " + strconv.Itoa(len(body))
	if chunked {
		framing = "Transfer-Encoding: chunked"
	}
	conn, err := c.openPost(rand.Text(), framing)
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	defer conn.Close()
	go func() {
		// Without WriteTo, the body is copied piece by piece.
		pieces := struct{ io.Reader }{strings.NewReader(body)}
		if !chunked {
			io.Copy(conn, pieces)
			return
		}
		chunks := httputil.NewChunkedWriter(conn)
		io.Copy(chunks, pieces)
		chunks.Close()
		io.WriteString(conn, "\r\n")
	}()
	return c.answerOn(conn)
}

// numbered joins count items made from a format with one number.
func numbered(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func saleOfLines(line string, count int) string {
	return `{"type":"factura",` + aCustomer + `,"lines":[` + strings.Repeat(line+",", count-1) + line + `]}`
}

func pricedAt(price string) string {
	return saleOfLines(`{"description":"Arroz","quantity":1,"unit_price":`+price+`}`, 1)
}

func manyUnknownProperties() string { return "{" + numbered(`"%x":0`, 210_000) + "}" }

func TestHostileBodiesAreRefusedInLittleMemory(t *testing.T) {
	const most = bodyLimit - 1024
	node := newInstall(t).serve()
	c := node.demo()
	for _, hostile := range []struct {
		name, body string
		code       fault.Code
	}{
		{"one byte too many", factura() + strings.Repeat(" ", bodyLimit+1-len(factura())), fault.PayloadTooLarge},
		{"300 MB", strings.Repeat(" ", 300e6), fault.PayloadTooLarge},
		{"nested arrays", strings.Repeat("[", most), fault.JSONInvalid},
		{"nested objects", strings.Repeat(`{"a":`, most/6) + "0" + strings.Repeat("}", most/6), fault.JSONInvalid},
		{"nested lines", saleOfLines(strings.Repeat("[", most/2)+strings.Repeat("]", most/2), 1), fault.JSONInvalid},
		{"1e999999", pricedAt("1e999999"), fault.ValidationFailed},
		{"1e999999 as text", pricedAt(`"1e999999"`), fault.ValidationFailed},
		{"1e-999999", pricedAt("1e-999999"), fault.ValidationFailed},
		{"1e999999 on every line", saleOfLines(`{"description":"Arroz","quantity":1e999999,"unit_price":1e999999}`, 999), fault.ValidationFailed},
		{"two million digits", pricedAt(strings.Repeat("9", most)), fault.ValidationFailed},
		{"a million lines", saleOfLines("0", 1_000_000), fault.ValidationFailed},
		{"690,000 empty lines", saleOfLines("{}", 690_000), fault.ValidationFailed},
		{"210,000 unknown properties", manyUnknownProperties(), fault.ValidationFailed},
		{"unknown properties on every line", saleOfLines("{"+numbered(`"%d":0`, 200)+"}", 999), fault.ValidationFailed},
		{"one long property name", `{"` + strings.Repeat("~", most) + `":0}`, fault.ValidationFailed},
		{"one long description", saleOfLines(`{"quantity":1,"unit_price":1,"description":"`+strings.Repeat("&", most)+`"}`, 1), fault.ValidationFailed},
	} {
		for _, chunked := range []bool{false, true} {
			started := time.Now()
			answer := c.upload(hostile.body, chunked)
			t.Logf("%s, chunked %v: %d bytes in %v", hostile.name, chunked, len(answer.body), time.Since(started).Round(time.Millisecond))
			answer.refused(fault.Meanings[hostile.code].Status, hostile.code)
		}
	}
	if number := c.issue(factura()).Number; number != 1 {
		t.Errorf("the refusals spent numbers: the next is %d", number)
	}
	node.checkPeakMemory(256)
}
