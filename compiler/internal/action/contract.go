package action

import (
	"errors"
	"os"
	"strings"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
)

// contract is the test of agent_contract.
func (*Runner) contract(r *request) (diag.List, error) {
	name := r.value("committed")
	committed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	built, err := os.ReadFile(r.value("in"))
	if err != nil {
		return nil, err
	}
	var changes strings.Builder
	same, err := contract.Check(&changes, name, committed, built, "bazel run "+r.value("label")+".update")
	if err != nil || same {
		return nil, err
	}
	return nil, errors.New("failed\n" + changes.String())
}
