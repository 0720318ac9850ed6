"""Stand-in for sh_binary."""

load(":script.bzl", "script_rule")

sh_binary = script_rule(executable = True)
