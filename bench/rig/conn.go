package rig

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// Conn is one keep-alive HTTP connection. It skips net/http's Transport because
// the load shares its cores with the server, and should take as little as it can.
type Conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	headers string
	request []byte
	body    bytes.Buffer
}

// Dial opens a connection that sends the same header lines with every request.
func Dial(url, headers string) (*Conn, error) {
	host := strings.TrimPrefix(url, "http://")
	socket, err := net.Dial("tcp", host)
	return &Conn{socket: socket, reader: bufio.NewReaderSize(socket, 64<<10), headers: "Host: " + host + "\r\n" + headers}, err
}

// Do returns a successful response's body, which is valid until the next call.
func (c *Conn) Do(method, path, idempotencyKey, body string) ([]byte, error) {
	c.request = fmt.Appendf(c.request[:0], "%s %s HTTP/1.1\r\n%s", method, path, c.headers)
	if method != http.MethodGet {
		c.request = fmt.Appendf(c.request, "Idempotency-Key: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n", idempotencyKey, len(body))
	}
	c.request = append(append(c.request, "\r\n"...), body...)
	if _, err := c.socket.Write(c.request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	c.body.Reset()
	if _, err := c.body.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s gave %s: %.500s", method, path, response.Status, c.body.Bytes())
	}
	return c.body.Bytes(), nil
}

func (c *Conn) Get(path string) ([]byte, error) { return c.Do(http.MethodGet, path, "", "") }

// Post sends a change under a fresh key.
func (c *Conn) Post(path, body string) ([]byte, error) {
	return c.Do(http.MethodPost, path, FreshName(), body)
}

// Close hangs up.
func (c *Conn) Close() { c.socket.Close() }
