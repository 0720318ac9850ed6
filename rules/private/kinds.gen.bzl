# Written by `make generate` from the descriptors in Go. Do not edit.

"""What the rules must know of the compiler's names."""

visibility("//rules/...")

EVERY_ENTRY = "*"
PROGRAM_ENTRIES = "programs"
SHARED_ENTRY = "shared"
SERVER_ENTRIES = "mcp/"
HOOK_ENTRIES = "hooks/"
PAGE_ENTRIES = "apps/"

# How the id starts of a route that replaces a generated entry.
CUSTOM_IDS = ("entry:",)
