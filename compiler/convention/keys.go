package convention

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/routec/routec/compiler/declare"
)

// CommonKeys are the config keys of every kind whose module has a `config`.
var CommonKeys = declare.Keys{
	{Name: "title", Shape: declare.Text, Change: declare.Neutral, Doc: "The name that people see."},
	{Name: "description", Shape: declare.Text, Change: declare.Neutral, Doc: "What the route does, for people and for the model."},
	targetsKey,
	{
		Name: "timeoutMs", Shape: declare.Milliseconds, Change: declare.By(declare.RuleTimeLimit),
		Doc: "Aborts `signal` and fails the request after this long.",
	},
	{
		Name: "providers", Shape: declare.SetOf(declare.FilledText), Change: declare.By(declare.RuleProviders),
		Doc: "The [providers](context.md#providers) to run for this route. By default, all.",
	},
	{Name: "_meta", Shape: declare.RecordOf(declare.Any), Change: declare.By(declare.RuleMeta), Doc: "Passed to MCP clients as it is."},
}

// The keys that several kinds have.
var (
	targetsKey = declare.Key{
		Name: "targets", Shape: declare.Targets, Change: declare.By(declare.RuleTargets), ForRoutec: true,
		Doc: "The hosts that get this route. By default, all the project's targets.",
	}
	scopesKey = declare.Key{
		Name: "scopes", Change: declare.By(declare.RuleDenials),
		Shape: declare.SetOf(declare.TextLike("an OAuth scope such as 'orders:write', with no spaces or quotes", `[!#-\[\]-~]+`)),
		Doc:   "The [scopes](auth.md#scopes) that a caller over HTTP needs, all of them, to see or use the route.",
	}
	pinKey = declare.Key{
		Name: "pin", Shape: declare.Flag, Change: declare.By(declare.RuleGuard), ForRoutec: true,
		Doc: "Puts a hash of the code that runs for the route in the [contract](contract.md#pinned-routes), so that any edit needs review.",
	}
)

// The shapes that several keys have.
var (
	// NameShape is the name of a route or a server.
	NameShape = declare.TextThat("a name made of letters, digits, '.', '_' and '-'", ValidName)

	toolNames = declare.DataThat("tool names, separated by spaces or as a list", isTextOrTexts)
)

var kebabCase = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// IsKebabCase reports whether every host takes a name for a plugin or for one of its parts.
func IsKebabCase(name string) bool {
	return len(name) <= 64 && kebabCase.MatchString(name)
}

func textUpTo(limit int) declare.Shape {
	return declare.DataThat(fmt.Sprintf("text of 1 to %d characters", limit), func(data any) bool {
		text, _ := data.(string)
		return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= limit
	})
}

func isTextOrTexts(data any) bool {
	items, isList := data.([]any)
	if !isList {
		items = []any{data}
	}
	return !slices.ContainsFunc(items, func(item any) bool {
		_, isText := item.(string)
		return !isText
	})
}

// toolEntry is a tool's name and its pattern, which may hold spaces and commas: Bash(git add:*).
var toolEntry = regexp.MustCompile(`[^\s,(]*\([^)]*\)[^\s,]*|[^\s,]+`)

// SplitTools reads a list of tools that is written as one text.
func SplitTools(text string) []string {
	return toolEntry.FindAllString(text, -1)
}

// AllKeys lists the keys that a route of the kind may be given.
func (s *Spec) AllKeys() declare.Keys {
	if s.Configured && !s.OwnKeysOnly {
		return slices.Concat(CommonKeys, s.Keys)
	}
	return s.Keys
}

// Key finds one of AllKeys, or gives nil.
func (s *Spec) Key(name string) *declare.Key {
	if key := s.Keys.Named(name); key != nil || !s.Configured || s.OwnKeysOnly {
		return key
	}
	return CommonKeys.Named(name)
}

// ChangeOf says how the contract classifies a change of a key. Front matter may hold any key, so one that
// the kind lacks means what it does for the first kind that has it.
func (s *Spec) ChangeOf(name string) declare.Change {
	for _, spec := range append([]*Spec{s}, specs...) {
		if key := slices.Concat(spec.AllKeys(), spec.DerivedKeys).Named(name); key != nil {
			return key.Change
		}
	}
	return declare.Change{}
}

// takesDefault reports whether `routes.defaults` gives the kind's routes a key.
func (s *Spec) takesDefault(name string) bool {
	key := s.Key(name)
	return key != nil && !key.NoDefault && (s.Form == Module || key.ForRoutec)
}

// DefaultKeys lists the keys of `routes.defaults`.
func DefaultKeys() declare.Keys {
	var all declare.Keys
	for _, spec := range specs {
		for _, key := range spec.AllKeys() {
			if spec.takesDefault(key.Name) && all.Named(key.Name) == nil {
				all = append(all, key)
			}
		}
	}
	return all
}

// WithDefaults gives a route's config with each of `routes.defaults` that its kind has a key for.
// The route's own value wins, and two objects merge one level deep.
func WithDefaults(kind Kind, defaults, own map[string]any) map[string]any {
	merged := map[string]any{}
	for key, value := range defaults {
		if kind.Spec().takesDefault(key) {
			merged[key] = value
		}
	}
	for key, value := range own {
		under, isObject := merged[key].(map[string]any)
		if over, ok := value.(map[string]any); ok && isObject {
			both := maps.Clone(under)
			maps.Copy(both, over)
			value = both
		}
		merged[key] = value
	}
	return merged
}

// ScopesOf lists the scopes that a route's caller needs. Front matter that happens to have the key demands none.
func ScopesOf(kind Kind, config map[string]any) []string {
	if kind.Spec().Key(scopesKey.Name) == nil {
		return nil
	}
	scopes, _ := Strings(config, scopesKey.Name)
	return scopes
}

// Strings reads a list of strings from a validated config, and reports whether the key is there.
func Strings(config map[string]any, key string) (texts []string, found bool) {
	items, found := config[key].([]any)
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts, found
}
