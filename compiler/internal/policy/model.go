package policy

import (
	"math"
	"reflect"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/catalog"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/hosts"
)

// These types are what rules see, and so part of the file's format: a field may be added, and none may change.

type route struct {
	ID          string      `cel:"id"`
	Kind        string      `cel:"kind"`
	Project     string      `cel:"project"`
	Source      string      `cel:"source"`
	Server      string      `cel:"server"`
	Description string      `cel:"description"`
	Owners      []string    `cel:"owners"`
	Hosts       []string    `cel:"hosts"`
	Guards      []string    `cel:"guards"`
	Middleware  []string    `cel:"middleware"`
	Scopes      []string    `cel:"scopes"`
	Annotations annotations `cel:"annotations"`
	Tokens      int64       `cel:"tokens"`
	Opaque      bool        `cel:"opaque"`
	Can         can         `cel:"can"`
	Reach       origins     `cel:"reach"`
}

type server struct {
	ID      string   `cel:"id"`
	Name    string   `cel:"name"`
	Mode    string   `cel:"mode"`
	Project string   `cel:"project"`
	Owners  []string `cel:"owners"`
	Hosts   []string `cel:"hosts"`
	Auth    bool     `cel:"auth"`
	Tokens  int64    `cel:"tokens"`
	Opaque  bool     `cel:"opaque"`
	Can     can      `cel:"can"`
	Routes  []*route `cel:"routes"`
}

// annotations has MCP's default for each hint that a tool leaves out.
type annotations struct {
	ReadOnly    bool `cel:"readOnlyHint"`
	Destructive bool `cel:"destructiveHint"`
	Idempotent  bool `cel:"idempotentHint"`
	OpenWorld   bool `cel:"openWorldHint"`
}

// origins is reach as the contract records it.
type origins struct {
	Read    []string            `cel:"read"`
	Write   []string            `cel:"write"`
	Network []string            `cel:"network"`
	Process []string            `cel:"process"`
	Env     map[string][]string `cel:"env"`
	Native  []string            `cel:"native"`
	Dynamic []string            `cel:"dynamic"`
}

// can is what routec cannot rule out.
type can struct {
	Read      bool     `cel:"read"`
	Write     bool     `cel:"write"`
	Network   bool     `cel:"network"`
	Process   bool     `cel:"process"`
	Env       bool     `cel:"env"`
	Native    bool     `cel:"native"`
	Dynamic   bool     `cel:"dynamic"`
	Variables []string `cel:"-"`
}

// unbounded are the powers that lead to code which was not read, and so to all the others.
var unbounded = []contract.Power{contract.Process, contract.Native, contract.Dynamic}

var anything = can{true, true, true, true, true, true, true, []string{contract.AnyVariable}}

func canOf(accesses []contract.Access) can {
	var c can
	for _, access := range accesses {
		if slices.Contains(unbounded, access.Power) {
			return anything
		}
		c.Read = c.Read || access.Power == contract.Read
		c.Write = c.Write || access.Power == contract.Write
		c.Network = c.Network || access.Power == contract.Network
		if access.Power == contract.Env {
			c.Env, c.Variables = true, append(c.Variables, access.Variable)
		}
	}
	return c
}

// unknownTokens is the size of a listing that routec cannot see. It is over every budget.
const unknownTokens = math.MaxInt64

// The kinds of the routes that stand for what has no code in the project.
const (
	serverKind = "server"
	fileKind   = "file"
)

const (
	routeType  = "policy.route"
	serverType = "policy.server"
	canType    = "policy.can"
	reachType  = "policy.origins"
	readEnv    = "readEnv"
)

var modelTypes = []reflect.Type{
	reflect.TypeFor[route](), reflect.TypeFor[server](), reflect.TypeFor[annotations](), reflect.TypeFor[origins](), reflect.TypeFor[can](),
}

func declarations() []cel.EnvOption {
	tags := types.ParseStructTags(true)
	return []cel.EnvOption{
		cel.Types(cel.NativeTypeFor[route](tags), cel.NativeTypeFor[server](tags)),
		cel.Function(readEnv, cel.MemberOverload("can_read_env", []*cel.Type{cel.ObjectType(canType), cel.StringType}, cel.BoolType,
			cel.BinaryBinding(func(receiver, name ref.Val) ref.Val {
				native, err := receiver.ConvertToNative(reflect.TypeFor[can]())
				if err != nil {
					return types.WrapErr(err)
				}
				return types.Bool(slices.ContainsFunc(native.(can).Variables, func(variable string) bool {
					return variable == contract.AnyVariable || variable == name.Value()
				}))
			}))),
	}
}

func fieldNames() []string {
	var names []string
	for _, t := range modelTypes {
		for field := range t.Fields() {
			if name := field.Tag.Get("cel"); name != "-" {
				names = append(names, name)
			}
		}
	}
	return names
}

// vocabulary lists all that a field can hold, or gives nil if it can hold any text.
func vocabulary(typeName, field string) []string {
	if typeName != routeType && typeName != serverType {
		return nil
	}
	switch field {
	case "kind":
		var kinds []string
		for _, spec := range convention.Specs() {
			kinds = append(kinds, string(spec.Kind))
		}
		return append(kinds, serverKind, fileKind)
	case "mode":
		return []string{string(convention.ModeRoutes), string(convention.ModeEntry), string(convention.ModeCommand), string(convention.ModeURL)}
	case "hosts":
		return hosts.Names()
	case "guards":
		return append([]string{catalog.GuardAuth, catalog.GuardScopes, catalog.GuardHook}, convention.GuardExports...)
	}
	return nil
}
