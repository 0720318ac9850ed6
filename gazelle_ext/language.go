// Package gazelle_ext is the Gazelle language routec. It turns route files into
// BUILD targets.
//
// What a directory needs depends on files far from it: the root config says
// what is a route, a module gets a target only if a route reaches it, and an
// import cycle may span directories. So the language does not work directory by
// directory. On Gazelle's first call it makes one survey:
//
//	project.go   finds each root config and its routes
//	modules.go   follows their imports, with the compiler's own resolver
//	cycles.go    groups the modules into libraries
//	names.go     names the targets, around the rules that people wrote (existing.go)
//	targets.go   gives each target its attributes (deps.go for its dependencies)
//
// with typecheck.go, catalog.go, visibility.go and unread.go adding their parts. generate.go then hands
// each directory its rules, and layout.go puts them in place. Problems are collected on the
// way. An error never removes anything from a rule (faults.go), and fails the run once the files
// are written (finish.go).
package gazelle_ext

import (
	"flag"
	"io"
	"path/filepath"

	"github.com/bazel-contrib/bazel-gazelle/v2/config"
	"github.com/bazelbuild/bazel-gazelle/language"
)

// languageName is the name in directives such as gazelle:resolve.
const languageName = "routec"

type routecLanguage struct {
	language.BaseLang
	language.BaseLifecycleManager

	config    *config.Config // before any directive
	requested []string       // the directories on the command line
	survey    *survey
	updated   map[string]bool
	rewrites  bool      // whether the run changes the BUILD files in place
	log       io.Writer // where the log went before the run
}

// NewLanguage returns the language, for a gazelle_binary.
func NewLanguage() language.Language { //nolint:staticcheck // a gazelle_binary accepts only this interface
	return &routecLanguage{updated: map[string]bool{}}
}

func (*routecLanguage) Name() string { return languageName }

func (*routecLanguage) KnownDirectives() []string { return []string{typecheckDirective} }

func (l *routecLanguage) CheckFlags(flags *flag.FlagSet, c *config.Config) error {
	l.config = c.Clone()
	mode := flags.Lookup("mode")
	l.rewrites = mode != nil && mode.Value.String() == "fix" && c.ReadBuildFilesDir == "" && c.WriteBuildFilesDir == ""
	for _, dir := range flags.Args() {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(c.WorkDir, dir)
		}
		// Gazelle itself has already refused a directory that is not in the repository.
		resolved, _ := filepath.EvalSymlinks(dir)
		if rel, err := filepath.Rel(c.RepoRoot, resolved); err == nil {
			l.requested = append(l.requested, filepath.ToSlash(rel))
		}
	}
	return nil
}

func (l *routecLanguage) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	if l.survey == nil {
		l.survey = makeSurvey(newRepository(l.config), l.requested)
	}
	dir := directoryOf(args.Rel)
	l.updated[dir] = true
	// For the root, walk.GetDirInfo gives a second copy of the BUILD file. This is the one that Gazelle writes.
	l.survey.repo.directory(dir).build = args.File
	return l.survey.generate(dir)
}
