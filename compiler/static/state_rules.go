package static

// A StateRule says what one key of a state definition must hold. The build applies the rules to what
// the source text fixes. The runtime applies its generated copy to the value, in this order.
type StateRule struct {
	Key      string
	Holds    StateValue
	Optional bool
	// Choices lists what a [StateChoice] may be.
	Choices []string
}

// A StateValue is a sort of value in a state definition.
type StateValue string

// The sorts of value.
const (
	StateAnything   StateValue = "anything"
	StateName       StateValue = "name" // a string that is not empty
	StateChoice     StateValue = "choice"
	StateSchema     StateValue = "schema"
	StateSchemas    StateValue = "schemas" // a schema under each name
	StateFunction   StateValue = "function"
	StateVersion    StateValue = "version"    // a whole number from FirstStateVersion
	StateMigrations StateValue = "migrations" // a function under each later version, up to the definition's
)

// FirstStateVersion is the version of a definition that states none.
const FirstStateVersion = 1

// StateRules has a rule for each key of defineState().
var StateRules = []StateRule{
	{Key: "id", Holds: StateName},
	{Key: "lifetime", Holds: StateChoice, Choices: []string{"request", "process", "workspace-durable"}},
	{Key: "per", Holds: StateChoice, Choices: []string{"actor"}, Optional: true},
	{Key: "schema", Holds: StateSchema},
	{Key: "initial", Holds: StateAnything},
	{Key: "events", Holds: StateSchemas},
	{Key: "reduce", Holds: StateFunction},
	{Key: "version", Holds: StateVersion, Optional: true},
	{Key: "migrations", Holds: StateMigrations, Optional: true},
}
