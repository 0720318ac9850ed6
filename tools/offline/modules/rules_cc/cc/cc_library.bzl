"""Stand-in: an empty target in place of a C library."""

def cc_library(name, **_kwargs):
    native.filegroup(name = name, applicable_licenses = [], visibility = ["//visibility:public"])
