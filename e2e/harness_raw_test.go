package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// openPost sends the head of a sale, with its Idempotency-Key and a header that frames its body.
func (c caller) openPost(key, framing string) (net.Conn, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
	if err == nil {
		conn.SetDeadline(time.Now().Add(2 * time.Minute))
		_, err = fmt.Fprintf(conn, "POST /v1/documents HTTP/1.1\r\nHost: unavez\r\nAuthorization: Bearer %s\r\nIdempotency-Key: %s\r\n%s\r\n\r\n", c.key, key, framing)
	}
	return conn, err
}

// beginUpload posts a sale of a declared length on a connection of its own, and sends only its start.
func (c caller) beginUpload(key string, length int, start string) *net.TCPConn {
	c.t.Helper()
	conn := sure(c.openPost(key, "Content-Length: "+strconv.Itoa(length)))(c.t)
	c.t.Cleanup(func() { conn.Close() })
	sure(io.WriteString(conn, start))(c.t)
	return conn.(*net.TCPConn)
}

func (c caller) answerOn(connection net.Conn) reply {
	return c.replyOf(http.ReadResponse(bufio.NewReader(connection), nil))
}

// dialRaw sends the start of a request by hand.
func (s *server) dialRaw(start string) (net.Conn, *bufio.Reader) {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	s.mustDo(err)
	s.t.Cleanup(func() { conn.Close() })
	s.mustDo(conn.SetDeadline(time.Now().Add(25 * time.Second)))
	_, err = io.WriteString(conn, start)
	s.mustDo(err)
	return conn, bufio.NewReader(conn)
}

func (s *server) expectStatus(from *bufio.Reader, status int) {
	s.t.Helper()
	if response, err := http.ReadResponse(from, nil); err != nil || response.StatusCode != status {
		s.t.Fatalf("got %+v, %v and not %d", response, err, status)
	}
}
