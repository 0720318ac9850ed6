// Package worker speaks the JSON form of Bazel's persistent worker protocol, many requests at a time.
package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"
)

// A Handler runs one action and returns its exit code. digests identifies each input's content, by
// path, and what the handler writes to log is shown to the user.
type Handler func(arguments []string, digests map[string]string, log io.Writer) int

type request struct {
	ID        int      `json:"requestId"`
	Arguments []string `json:"arguments"`
	Inputs    []struct {
		Path   string `json:"path"`
		Digest string `json:"digest"`
	} `json:"inputs"`
}

type response struct {
	ID       int    `json:"requestId"`
	ExitCode int    `json:"exitCode"`
	Output   string `json:"output"`
}

// Serve answers requests until in ends. Bazel bounds how many are open at once.
func Serve(in io.Reader, out io.Writer, handle Handler) error {
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	var writing sync.Mutex
	var open sync.WaitGroup
	defer open.Wait()
	for {
		var next request
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a work request: %w", err)
		}
		open.Go(func() {
			answer := next.run(handle)
			writing.Lock()
			defer writing.Unlock()
			_ = encoder.Encode(answer) // If Bazel has gone, the next read ends the worker.
		})
	}
}

// run keeps a crash to the one request, so that Bazel names the action that caused it.
func (r request) run(handle Handler) (answer response) {
	answer.ID = r.ID
	var log strings.Builder
	defer func() {
		if crash := recover(); crash != nil {
			fmt.Fprintf(&log, "panic: %v\n%s", crash, debug.Stack())
			answer.ExitCode = 2
		}
		answer.Output = log.String()
	}()
	digests := make(map[string]string, len(r.Inputs))
	for _, input := range r.Inputs {
		digests[input.Path] = input.Digest
	}
	answer.ExitCode = handle(r.Arguments, digests, &log)
	return answer
}
