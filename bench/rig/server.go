package rig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/secret"
)

// Clients is how many connections a server is given.
const Clients = 32

// Setup is how a server differs from the default.
type Setup struct {
	Flags []string
	// Postgres gives the server a private cluster.
	Postgres  bool
	BuildFlag string
}

// APIOnly issues without delivering.
var APIOnly = Setup{Flags: []string{"--role", "api"}}

// Server is an installation with its demo company, and a connection for each client.
type Server struct {
	*process.Process
	Folder string
	// Key is the demo account's.
	Key   string
	Conns []*Conn
	// Cluster is nil on SQLite.
	Cluster *process.Cluster

	binary string
	env    []string
	log    *os.File
}

// Start makes a fresh installation and serves it. Close must follow.
func (l *Lab) Start(with Setup) (_ *Server, err error) {
	s := &Server{}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.binary, err = l.binary(with.BuildFlag); err != nil {
		return nil, err
	}
	if s.Folder, err = os.MkdirTemp(l.folder, "run-"); err != nil {
		return nil, err
	}
	if s.log, err = os.Create(filepath.Join(s.Folder, "log")); err != nil {
		return nil, err
	}
	if with.Postgres {
		if s.Cluster, err = process.StartCluster(s.log); errors.Is(err, process.ErrNoPostgres) {
			return nil, errors.Join(ErrUnavailable, err)
		} else if err != nil {
			return nil, err
		}
		s.env = []string{"UNAVEZ_DATABASE=" + s.Cluster.URL(), "UNAVEZ_MASTER_KEY=" + secret.NewMasterKey().Encode()}
	}
	return s, s.Serve(with.Flags...)
}

// Serve starts the server of an installation that is new or halted, and connects the clients.
func (s *Server) Serve(flags ...string) (err error) {
	serve := s.Command(append([]string{"serve", "--listen", "127.0.0.1:0", "--rate-limit", "0"}, flags...)...)
	if s.Process, err = process.Start(serve, s.log); err != nil {
		return err
	}
	if s.Key == "" {
		s.Key = AnyKey.FindString(s.Printed)
	}
	return s.Connect(Bearer(s.Key))
}

// AnyKey finds a test key in what a command prints.
var AnyKey = regexp.MustCompile(`uv_test_\w+`)

// Bearer is the header line that presents a key.
func Bearer(key string) string { return "Authorization: Bearer " + key + "\r\n" }

// Command prepares a run of the binary that sees this installation and no setting of the user's.
func (s *Server) Command(args ...string) *exec.Cmd {
	command := exec.Command(s.binary, args...)
	command.Dir, command.Env = s.Folder, append([]string{"HOME=" + s.Folder}, s.env...)
	return command
}

// Connect replaces the clients' connections by ones that send other headers.
func (s *Server) Connect(headers string) error {
	s.disconnect()
	for range Clients {
		c, err := Dial(s.URL, headers)
		if err != nil {
			return err
		}
		s.Conns = append(s.Conns, c)
	}
	return nil
}

func (s *Server) disconnect() {
	for _, c := range s.Conns {
		c.Close()
	}
	s.Conns = nil
}

// Halt stops the server and keeps its data.
func (s *Server) Halt() error {
	s.disconnect()
	if s.Process == nil {
		return nil
	}
	return s.Stop()
}

// Close stops the server and deletes its data, so nothing that fails here matters.
func (s *Server) Close() {
	_ = s.Halt()
	if s.Cluster != nil {
		_ = s.Cluster.Remove()
	}
	s.log.Close()
	os.RemoveAll(s.Folder)
}

// Load has some clients repeat a request.
func (s *Server) Load(workers int, more Limit, request func(c *Conn, n int) ([]byte, error)) (Timing, error) {
	return Repeat(workers, more, func(worker, n int) error {
		_, err := request(s.Conns[worker], n)
		return err
	})
}

// Identified is any answer that has an id.
type Identified struct {
	ID         string `json:"id"`
	ExternalID string `json:"external_id"`
}

// Seed issues documents, untimed.
func (s *Server) Seed(count int, bodies Sales) ([]Identified, error) {
	documents := make([]Identified, count)
	_, err := s.Load(Clients, Times(count), func(c *Conn, n int) ([]byte, error) {
		body, err := c.Post("/v1/documents", bodies.Body(n, FreshName()))
		if err != nil {
			return nil, err
		}
		return nil, json.Unmarshal(body, &documents[n])
	})
	return documents, err
}

// List returns the first page of a list.
func (s *Server) List(path string) ([]Identified, error) {
	body, err := s.Conns[0].Get(path)
	if err != nil {
		return nil, err
	}
	var page struct {
		Data []Identified `json:"data"`
	}
	err = json.Unmarshal(body, &page)
	return page.Data, err
}
