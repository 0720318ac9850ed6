package bundle

import (
	"encoding/json"
	"fmt"

	"github.com/routec/routec/compiler/internal/output"
)

// PackedFacts is where Pack keeps what is not a file. No target has a file by that name.
const PackedFacts = ".bundle.json"

// Pack gives the result as files alone, which is how it passes from one Bazel action to the next.
func (r Result) Pack() (output.Tree, error) {
	facts := packed{Result: r}
	tree := output.Tree{}
	for _, name := range r.Files.Paths() {
		tree[name] = r.Files[name]
		if r.Files[name].Executable {
			facts.Executables = append(facts.Executables, name)
		}
	}
	data, err := json.Marshal(facts)
	tree[PackedFacts] = output.File{Data: data}
	return tree, err
}

// packed lists the executables, because Bazel makes every output one.
type packed struct {
	Result
	Executables []string `json:"executables"`
}

// Unpack undoes Pack.
func Unpack(tree output.Tree) (Result, error) {
	var facts packed
	if err := json.Unmarshal(tree[PackedFacts].Data, &facts); err != nil {
		return Result{}, fmt.Errorf("reading %s: %w", PackedFacts, err)
	}
	facts.Files = output.Tree{}
	for name, file := range tree {
		if name != PackedFacts {
			facts.Files[name] = output.File{Data: file.Data}
		}
	}
	for _, name := range facts.Executables {
		facts.Files[name] = output.File{Data: tree[name].Data, Executable: true}
	}
	return facts.Result, nil
}
