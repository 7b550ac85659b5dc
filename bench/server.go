package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/e2e/process"
)

const clients = 32

// setup is how a work's server differs from the default.
type setup struct {
	flags     []string
	postgres  bool
	buildFlag string
}

// apiOnly issues without delivering.
var apiOnly = setup{flags: []string{"--role", "api"}}

// server is a fresh installation with its demo company, and a connection for each client.
type server struct {
	*process.Process
	binary, folder, key string
	env                 []string
	span                time.Duration
	conns               []*conn
}

func (l *lab) start(with setup) (_ *server, err error) {
	s := &server{span: l.span}
	if s.binary, err = l.binary(with.buildFlag); err != nil {
		return nil, err
	}
	if s.folder, err = os.MkdirTemp(l.folder, "run-"); err != nil {
		return nil, err
	}
	if with.postgres {
		if s.env, err = l.newDatabase(); err != nil {
			return nil, err
		}
	}
	log, err := os.Create(filepath.Join(s.folder, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	serve := s.command(append([]string{"serve", "--listen", "127.0.0.1:0", "--rate-limit", "0"}, with.flags...)...)
	if s.Process, err = process.Start(serve, log); err != nil {
		return nil, err
	}
	s.key = regexp.MustCompile(`uv_test_\w+`).FindString(s.Printed)
	if err := s.connect("Authorization: Bearer " + s.key + "\r\n"); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// command prepares a run of the binary that sees this installation and no setting of the user's.
func (s *server) command(args ...string) *exec.Cmd {
	command := exec.Command(s.binary, args...)
	command.Dir, command.Env = s.folder, append([]string{"HOME=" + s.folder}, s.env...)
	return command
}

// connect replaces the clients' connections by ones that send other headers.
func (s *server) connect(headers string) error {
	s.disconnect()
	for range clients {
		c, err := dial(s.URL, headers)
		if err != nil {
			return err
		}
		s.conns = append(s.conns, c)
	}
	return nil
}

func (s *server) disconnect() {
	for _, c := range s.conns {
		c.socket.Close()
	}
	s.conns = nil
}

func (s *server) close() {
	s.disconnect()
	_ = s.Stop() // its data is thrown away next
	os.RemoveAll(s.folder)
}

// load has some clients repeat a request.
func (s *server) load(workers int, more limit, request func(c *conn, n int) ([]byte, error)) (timing, error) {
	return repeat(workers, more, func(worker, n int) error {
		_, err := request(s.conns[worker], n)
		return err
	})
}

// identified is any answer that has an id.
type identified struct {
	ID         string `json:"id"`
	ExternalID string `json:"external_id"`
}

// seed issues documents, untimed.
func (s *server) seed(count int, bodies sales) ([]identified, error) {
	documents := make([]identified, count)
	_, err := s.load(clients, times(count), func(c *conn, n int) ([]byte, error) {
		body, err := c.post("/v1/documents", bodies.body(n, freshName()))
		if err != nil {
			return nil, err
		}
		return nil, json.Unmarshal(body, &documents[n])
	})
	return documents, err
}

// list returns the first page of a list.
func (s *server) list(path string) ([]identified, error) {
	body, err := s.conns[0].get(path)
	if err != nil {
		return nil, err
	}
	var page struct {
		Data []identified `json:"data"`
	}
	err = json.Unmarshal(body, &page)
	return page.Data, err
}
