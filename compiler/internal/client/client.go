// Package client reaches a built MCP server as a host would, through the official Go SDK.
package client

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/routec/routec/compiler/internal/hosts"
)

// Transport starts a server from a target's directory, with its log going to stderr, or dials its URL.
func Transport(targetDir string, server hosts.Server, stderr io.Writer) (mcp.Transport, error) {
	if server.URL != "" {
		return remote(server)
	}
	root, err := filepath.Abs(targetDir)
	if err != nil {
		return nil, err
	}
	command := exec.Command(server.Command.Under(root), hosts.WordsUnder(root, server.Args)...)
	command.Stderr = stderr
	// A server never takes its own directory for the workspace, so name ours. A later value wins.
	workspace, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	command.Env = append([]string{"ROUTEC_WORKSPACE=" + workspace}, os.Environ()...)
	for name, value := range server.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return &mcp.CommandTransport{Command: command}, nil
}

func remote(server hosts.Server) (mcp.Transport, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: server.URL}
	if server.BearerTokenEnv == "" {
		return transport, nil
	}
	token := os.Getenv(server.BearerTokenEnv)
	if token == "" {
		return nil, fmt.Errorf("the server %q needs a token in %s", server.Name, server.BearerTokenEnv)
	}
	transport.HTTPClient = &http.Client{
		Transport: bearer(token),
		// A redirect would carry the token to an address that the config does not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return transport, nil
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}
