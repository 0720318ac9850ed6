// Package trial runs a build's programs apart from the installed plugin: they reach neither the user's
// real state nor a server that a host has started.
package trial

import (
	"crypto/rand"
)

// Env gives the variables that set a new trial apart, with its durable state in the absolute stateDir
// and never in a database.
// Programs that are given the same variables find each other.
func Env(stateDir string) []string {
	// The trial's name becomes part of a socket's path, so it is short.
	return []string{"ROUTEC_STATE_DIR=" + stateDir, "ROUTEC_STORE=local", "ROUTEC_TRIAL=" + rand.Text()[:8]}
}
