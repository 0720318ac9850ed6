# Written by `make generate` from the descriptors in Go. Do not edit.

"""What the rules must know of the compiler's names."""

visibility("//rules/...")

EVERY_ENTRY = "*"
PROGRAM_ENTRIES = "programs"
SHARED_ENTRY = "shared"
SERVER_ENTRIES = "mcp/"
HOOK_ENTRIES = "hooks/"
PAGE_ENTRIES = "apps/"

# The id prefixes of the routes that replace a generated entry.
CUSTOM_IDS = ("entry:",)
