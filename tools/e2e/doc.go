// Package e2e tests Gazelle and the rules with real Bazel. Its tests need the build tag e2e.
//
// Two workspaces serve them: this repository, and a consumer's monorepo that takes routec from a git
// URL. The consumer lives in the user's cache, so its output base stays warm from one run to the next.
package e2e
