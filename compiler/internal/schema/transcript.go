package schema

import (
	"slices"

	"github.com/routec/routec/compiler/internal/esm"
)

// A Transcript is one evaluation as the sandbox saw it. The sandbox learns of a project only by asking, so where its
// questions get the same answers again, it would give the same result, and need not run.
//
// That leaves out the code of packages, which an engine loads by itself. Whoever keeps a Transcript must drop it
// when something in the resolver's log of packages changes.
type Transcript struct {
	Exports   []Export
	Exchanges []exchange
	Result    string
}

// question is a call of __host.
type question struct {
	Operation string
	ID        int
	Name      string
}

type exchange struct {
	Question question
	// Heard is a digest of all that the sandbox had been given, once this was answered.
	Heard []byte
}

// exchange answers a question, and adds both to the session's transcript.
func (s *session) exchange(q question) (string, error) {
	reply, err := s.reply(q)
	s.hear(reply)
	s.transcript.Exchanges = append(s.transcript.Exchanges, exchange{q, s.heard.Sum(nil)})
	return reply, err
}

func (s *session) hear(text string) {
	_, _ = s.heard.Write(append([]byte(text), 0)) // Hashes never fail.
}

// replay asks a transcript's questions again, with no engine. It gives nil if an answer differs.
func (e *Evaluator) replay(scope *esm.Scope, exports []Export, last *Transcript) *session {
	if last == nil || !slices.Equal(last.Exports, exports) {
		return nil
	}
	s := newSession(e, scope, exports)
	for i, then := range last.Exchanges {
		if _, err := s.exchange(then.Question); err != nil || !slices.Equal(s.transcript.Exchanges[i].Heard, then.Heard) {
			return nil
		}
	}
	s.transcript.Result = last.Result
	return s
}
