package e2e

import (
	"bufio"
	"bytes"
	wire "encoding/binary"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

// databaseProxy stands between nodes and PostgreSQL. It reads the protocol,
// because COMMIT travels in one write with the statements before it.
type databaseProxy struct {
	target string
	// silent drops every byte. A connection that lost one stays silent for good.
	silent atomic.Bool
	// atCommit, if set, is asked what becomes of each COMMIT, and may hold it back meanwhile.
	atCommit atomic.Pointer[commitRule]
}

// commitRule is told whether the transaction stores the answer to an Idempotency-Key.
type commitRule func(storesAnswer bool) cut

// cut says on which side of a commit a connection breaks.
type cut int

const (
	noCut cut = iota
	cutBefore
	cutAfter
)

// behindProxy returns the same installation as seen through a new proxy.
func (in *install) behindProxy() (*install, *databaseProxy) {
	in.t.Helper()
	address, err := url.Parse(in.databaseURL)
	if err != nil {
		in.t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		in.t.Fatal(err)
	}
	in.t.Cleanup(func() { listener.Close() })
	proxy := &databaseProxy{target: address.Host}
	if address.Port() == "" {
		proxy.target += ":5432"
	}
	go func() {
		for node, err := listener.Accept(); err == nil; node, err = listener.Accept() {
			go proxy.relay(node)
		}
	}()
	proxied := *in
	address.Host, address.RawQuery = listener.Addr().String(), "sslmode=disable"
	proxied.databaseURL = address.String()
	return &proxied, proxy
}

func (p *databaseProxy) onCommit(rule commitRule) { p.atCommit.Store(&rule) }

// holdAnswer lets the next keyed change reach PostgreSQL but for its COMMIT, until release is called.
func (p *databaseProxy) holdAnswer() (held <-chan struct{}, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	var taken atomic.Bool
	p.onCommit(func(storesAnswer bool) cut {
		if storesAnswer && !taken.Swap(true) {
			close(reached)
			<-released
		}
		return noCut
	})
	return reached, sync.OnceFunc(func() { close(released) })
}

// link is one connection through the proxy.
type link struct {
	*databaseProxy
	node, server net.Conn
	lost, doomed atomic.Bool
}

func (p *databaseProxy) relay(node net.Conn) {
	defer node.Close()
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{databaseProxy: p, node: node, server: server}
	go l.relayReplies()
	l.relayStatements()
}

func (l *link) deaf() bool {
	if l.silent.Load() {
		l.lost.Store(true)
	}
	return l.lost.Load()
}

func (l *link) relayStatements() {
	in, out := bufio.NewReaderSize(l.node, 64<<10), bufio.NewWriterSize(l.server, 64<<10)
	prepared, storesAnswer := map[string]string{}, false
	// Only the first message has no byte for its type.
	for message, err := readMessage(in, 0); err == nil; message, err = readMessage(in, 1) {
		if l.deaf() {
			continue
		}
		// Parse begins with a statement's name and text, and Bind with a portal and a statement's name.
		switch words := bytes.SplitN(message[5:], []byte{0}, 3); message[0] {
		case 'P':
			prepared[string(words[0])] = string(words[1])
		case 'B':
			statement := prepared[string(words[1])]
			storesAnswer = statement != "BEGIN" && (storesAnswer || strings.HasPrefix(statement, "INSERT INTO responses"))
			if rule := l.atCommit.Load(); rule != nil && statement == "COMMIT" {
				out.Flush()
				switch (*rule)(storesAnswer) {
				case cutBefore:
					return
				case cutAfter:
					l.doomed.Store(true)
				}
			}
		}
		if out.Write(message); in.Buffered() == 0 {
			out.Flush()
		}
	}
}

func (l *link) relayReplies() {
	in, out := bufio.NewReaderSize(l.server, 64<<10), bufio.NewWriterSize(l.node, 64<<10)
	for message, err := readMessage(in, 1); err == nil; message, err = readMessage(in, 1) {
		if l.doomed.Load() && message[0] == 'C' && string(message[5:]) == "COMMIT\x00" {
			break
		}
		if l.deaf() {
			continue
		}
		if out.Write(message); in.Buffered() == 0 {
			out.Flush()
		}
	}
	if !l.deaf() {
		l.node.Close()
	}
}

// readMessage returns a whole message, whose length follows typeBytes bytes and counts itself.
func readMessage(in *bufio.Reader, typeBytes int) ([]byte, error) {
	head, err := in.Peek(typeBytes + 4)
	if err != nil {
		return nil, err
	}
	message := make([]byte, typeBytes+int(wire.BigEndian.Uint32(head[typeBytes:])))
	_, err = io.ReadFull(in, message)
	return message, err
}
