"""Stand-in: rules_go calls into this only for cgo."""

cc_common = struct()
