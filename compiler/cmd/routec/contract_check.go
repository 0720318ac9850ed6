package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/review"
)

func contractCheckCommand(app *app) *cobra.Command {
	var check review.Options
	var format diag.Format
	command := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Fail if the source and DIR/contract.json differ",
		Long: "Fail if the source and DIR/contract.json differ. With --base, also classify the changes\n" +
			"since the merge base of HEAD and a git ref, and with --fail-on, gate on them.",
		Example: `  routec contract check
  routec contract check --base origin/main --fail-on widening --format github
  routec contract check --base origin/main --fail-on widening --accept sha256:…`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			check.Dir = app.projectDir(args)
			check.Snapshot = app.snapshotLine(check.Dir)
			switch {
			case check.FailOn != "" && check.FailOn != review.FailOnWidening && check.FailOn != review.FailOnAny:
				return usagef("--fail-on takes widening or any, not %q", check.FailOn)
			case check.Base == "" && (check.FailOn != "" || check.Accept != "" || command.Flags().Changed("base")):
				return usagef("--fail-on and --accept judge the changes since a git ref: name one with --base")
			case check.Accept != "" && check.FailOn == "":
				check.FailOn = review.FailOnWidening
			}
			return app.checkContract(check, format)
		},
	}
	command.Flags().StringVar(&check.Base, "base", "", "classify the changes since the merge base with this git `ref`")
	command.Flags().StringVar(&check.FailOn, "fail-on", "", "fail on this `class` of change since the base: widening or any")
	command.Flags().StringVar(&check.Accept, "accept", "", "pass exactly the reviewed changes that have this `digest`")
	addFormatChoice(command, &format, "how to print the result", changeFormats)
	completeFlag(command, "fail-on", review.FailOnWidening, review.FailOnAny)
	return command
}

// snapshotLine is the command line that writes the contract of the project in dir.
func (a *app) snapshotLine(dir string) string {
	line := a.bundle.Command() + " contract snapshot"
	if dir == a.projectDir(nil) {
		return line
	}
	return line + " " + diag.ShellWord(dir)
}

func (a *app) checkContract(check review.Options, format diag.Format) error {
	if format != markdown {
		a.format = format
	}
	compiled, err := a.compiledContract(check.Dir)
	if err != nil {
		return err
	}
	verdict, err := review.Check(compiled, check)
	if err != nil {
		return err
	}
	return failUnless(verdict.OK, a.printVerdict(verdict, format, review.File(check.Dir)))
}

func (a *app) printVerdict(v review.Verdict, format diag.Format, file string) error {
	if format == diag.JSON {
		return a.printJSON(v)
	}
	if v.Note != "" {
		a.say("%s", v.Note)
	}
	// If the changes since the base are the same as the unrecorded ones, print them once.
	repeated := v.Base != "" && v.Unrecorded.Digest() == v.Changes.Digest()
	if len(v.Unrecorded) > 0 && !repeated {
		if err := a.printChanges(format, "Not yet in "+contract.File, v.Unrecorded, file, v.Committed); err != nil {
			return err
		}
	}
	if v.Base != "" {
		if err := a.printChanges(format, "Contract since "+v.Base[:12], v.Changes, file, v.Committed); err != nil {
			return err
		}
	}
	switch {
	case !v.OK && format == markdown:
		for _, d := range v.Diagnostics {
			fmt.Fprintf(a.stdout, "**Failed:** %s; %s\n\n", d.Message, d.Hint)
		}
	case !v.OK:
		return a.report("", v.Diagnostics)
	case v.Accepted:
		a.say("Accepted as reviewed: %s", v.Digest)
	case v.Digest != "":
		a.say("The contract is up to date. Digest of the changes: %s", v.Digest)
	default:
		a.say("The contract is up to date.")
	}
	return nil
}
