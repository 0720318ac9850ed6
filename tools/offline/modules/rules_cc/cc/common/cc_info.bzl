"""Stand-in: a provider that no target returns."""

CcInfo = provider("Never provided.", fields = [])
