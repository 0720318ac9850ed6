"""Stand-in: an empty target in place of a package's licence data."""

def package_info(name, **_kwargs):
    native.filegroup(name = name, applicable_licenses = [], visibility = ["//visibility:public"])
