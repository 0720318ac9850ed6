// Package version holds the compiler's version.
package version

// Number is a source constant and not a link-time stamp, so that every way of building the
// compiler gives artifacts the same bytes.
const Number = "0.1.0"
