"""Stand-in: an empty target in place of a package's metadata."""

def package_metadata(name, **_kwargs):
    native.filegroup(name = name, applicable_licenses = [], visibility = ["//visibility:public"])
