"""Stand-in: the features that rules_go and Gazelle ask about."""

bazel_features = struct(
    external_deps = struct(extension_metadata_has_reproducible = True),
    rules = struct(instrumented_files_info_has_baseline_coverage_files = False),
)
