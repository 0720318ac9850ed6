"""Stand-in: a provider that no target returns."""

PackageMetadataInfo = provider("Never provided.", fields = [])
