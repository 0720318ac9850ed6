package convention

// An Addon is a part of the runtime that only some entries get, so that other projects need neither its
// code nor its npm packages.
type Addon struct {
	// Key is the member of the runtime's Entry that imports Module, a file of runtime/src. Both are empty
	// for a part that something else imports.
	Key, Module string
	// Peers are the packages that the project must have for it.
	Peers []string
}

// PostgresStore is the one value of the root config's `store`.
const PostgresStore = "postgres"

var (
	postgresDriver = Addon{Key: "cluster", Module: "postgres/cluster.ts", Peers: []string{"pg"}}
	postgresQueue  = Addon{Peers: []string{"pg-boss"}}
)

// Tasks is the addon of a server that has a tool with `task: true`.
var Tasks = Addon{Key: "tasks", Module: "mcp/tasks/memory.ts"}

// StoredTasks is added to it with `store: 'postgres'`.
var StoredTasks = Addon{Key: "storedTasks", Module: "postgres/tasks/main.ts"}

// StoreAddons lists what the root config's `store` adds to a generated entry: a server's, or any that has state.
func StoreAddons(store string, isServer, hasState bool) []Addon {
	switch {
	case store != PostgresStore:
	case isServer:
		return []Addon{postgresDriver, postgresQueue}
	case hasState:
		return []Addon{postgresDriver}
	}
	return nil
}
