"""Stand-in: an empty target in place of Xcode's configuration."""

def xcode_config(name, **_kwargs):
    native.filegroup(name = name, applicable_licenses = [], visibility = ["//visibility:public"])
