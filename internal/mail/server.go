// Package mail sends buyers their accepted documents through the operator's SMTP server.
package mail

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

// Security is how the connection to the server is protected.
type Security string

const (
	// Auto is Implicit on port 465, None on loopback and StartTLS elsewhere.
	Auto     Security = "auto"
	StartTLS Security = "starttls"
	Implicit Security = "implicit"
	None     Security = "none"
)

const implicitTLSPort = 465

// Server is an SMTP server and the way into it.
type Server struct {
	Host           string
	Port           int
	Security       Security
	User, Password string
	// Timeout bounds a whole conversation.
	Timeout time.Duration
}

// Check refuses settings that could never work, or that would expose the password.
func (s Server) Check() error {
	_, notAddress := netip.ParseAddr(s.Host)
	switch {
	case notAddress != nil && strings.ContainsAny(s.Host, ":/@ "):
		return errors.New("--smtp-host takes a name or an address alone; give the port with --smtp-port")
	case s.Port < 1 || s.Port > 65535:
		return errors.New("--smtp-port must be from 1 to 65535")
	case (s.User == "") != (s.Password == ""):
		return errors.New("give --smtp-user and --smtp-password together")
	case s.User != "" && s.security() == None && !s.isLocal():
		return errors.New("--smtp-tls none would send the password in the clear; use starttls or implicit")
	case s.Timeout <= 0:
		return errors.New("--smtp-timeout must be above zero")
	default:
		return nil
	}
}

// isLocal knows the same names as the library, which sends a password in the clear to no other.
func (s Server) isLocal() bool {
	return s.Host == "localhost" || s.Host == "127.0.0.1" || s.Host == "::1"
}

func (s Server) security() Security {
	switch {
	case s.Security != Auto:
		return s.Security
	case s.Port == implicitTLSPort:
		return Implicit
	case s.isLocal():
		return None
	default:
		return StartTLS
	}
}

// send hands one message to the server.
func (s Server) send(ctx context.Context, message *gomail.Msg) error {
	ctx, hangUp := context.WithTimeout(ctx, s.Timeout)
	defer hangUp()
	options := []gomail.Option{
		gomail.WithTimeout(s.Timeout), gomail.WithoutNoop(), gomail.WithoutRset(),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return s.dial(ctx) }),
	}
	if s.security() != StartTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.User != "" {
		options = append(options, gomail.WithUsername(s.User), gomail.WithPassword(s.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin, gomail.SMTPAuthCramMD5))
	}
	client, err := gomail.NewClient(s.Host, options...)
	if err != nil {
		return err
	}
	// A clumsy goodbye after the server took the message is no reason to send it again.
	if err := client.DialAndSendWithContext(ctx, message); !message.IsDelivered() {
		return err
	}
	return nil
}

// dial returns a connection that closes when ctx ends. The library leaves its own open after a failed login.
func (s Server) dial(ctx context.Context) (net.Conn, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.Host, strconv.Itoa(s.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { connection.Close() })
	if s.security() == Implicit {
		return tls.Client(connection, &tls.Config{ServerName: s.Host}), nil
	}
	return connection, nil
}

// scrub hides the password in each form in which a server could quote it back.
func (s Server) scrub(text string) string {
	if s.Password == "" {
		return text
	}
	encode := func(plain string) string { return base64.StdEncoding.EncodeToString([]byte(plain)) }
	const hidden = "[password]"
	return strings.NewReplacer(encode("\x00"+s.User+"\x00"+s.Password), hidden, encode(s.Password), hidden, s.Password, hidden).Replace(text)
}

// refusal returns the server's reply code if it is about this message in particular, and else 0.
func refusal(err error) int {
	const loginRequired, closing = 530, 421
	failure, ok := errors.AsType[*gomail.SendError](err)
	if !ok || failure.Reason == gomail.ErrSMTPMailFrom || failure.ErrorCode() == loginRequired || failure.ErrorCode() == closing {
		return 0
	}
	return failure.ErrorCode()
}
