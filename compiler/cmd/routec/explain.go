package main

import (
	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/explain"
)

func explainCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:               "explain [CODE]",
		Short:             "Say what the code of an error or a warning means, and what to do",
		Long:              "Print the manual's entry for the code of a diagnostic or of a failed call. With no code, list them all.",
		Example:           "  routec explain degraded-on-target",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeCode,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				app.listCodes()
				return nil
			}
			return app.explain(args[0])
		},
	}
}

func (a *app) explain(code string) error {
	entries, err := explain.Find(code)
	for i, entry := range entries {
		if i > 0 {
			a.say("")
		}
		a.say("%s (%s)\n\n%s\n\nWhat to do: %s", entry.Code, entry.Section, entry.Meaning, entry.Advice)
		for _, link := range entry.Links {
			a.say("See %s", link)
		}
	}
	return err
}

func (a *app) listCodes() {
	section := ""
	for _, entry := range explain.Entries() {
		if entry.Section != section {
			section = entry.Section
			a.say("%s:", section)
		}
		a.say("  %s", entry.Code)
	}
}

func completeCode(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var codes []cobra.Completion
	if len(args) == 0 {
		for _, entry := range explain.Entries() {
			codes = append(codes, cobra.CompletionWithDesc(entry.Code, entry.Meaning))
		}
	}
	return codes, cobra.ShellCompDirectiveNoFileComp
}
