package declare

// Change says what a change of a key's value means for what a model may do. The zero value is for a key
// whose changes are undecidable, and so always widen.
type Change struct {
	Rule Rule
	// Scale holds a Rank's values, from the one that allows least. Default is what an absent key means.
	Scale   []string
	Default string
}

// Rule is a way to compare two values.
type Rule int

// The rules.
const (
	// The zero value cannot decide, so any change is widening.
	_ Rule = iota
	// RuleNeutral is for wording, and for another name of the same thing.
	RuleNeutral
	// RuleGrant is for a value whose presence allows something: only its removal narrows.
	RuleGrant
	// RuleGuard is for a switch that restricts something while it is true.
	RuleGuard
	// RuleSet is for a list of what is allowed, and RuleSelection for one whose absence allows everything.
	RuleSet
	RuleSelection
	// RuleDenials is for a list of what is forbidden, or demanded of a caller.
	RuleDenials
	// RuleRank is for a value on a rising scale.
	RuleRank
	// RuleSets is for an object of lists of what is allowed.
	RuleSets
	// RulePermissions is for tools with patterns, such as Bash(git add:*).
	RulePermissions
	// RuleAnnotations is for MCP's hints, and RuleMeta for MCP's `_meta`.
	RuleAnnotations
	RuleMeta
	// RuleName is for the name on the wire, by which a host allows or denies a tool.
	RuleName
	// RuleProviders is a RuleSelection, and RuleTimeLimit is neutral, except where a guard relies on a provider.
	RuleProviders
	RuleTimeLimit
	// RuleTargets is for `targets`. The contract compares the hosts that the route ends up on, and not the key itself.
	RuleTargets
)

// By is the change that a rule classifies.
func By(rule Rule) Change {
	return Change{Rule: rule}
}

// Neutral is the change of a key that neither allows nor restricts.
var Neutral = By(RuleNeutral)

// Rank is a change along a scale. absent is the value that a missing key stands for, if there is one.
func Rank(absent string, scale ...string) Change {
	return Change{Rule: RuleRank, Scale: scale, Default: absent}
}
