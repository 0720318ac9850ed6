# Replaces the embedded root package, which needs rules_license.

constraint_setting(
    name = "incompatible_setting",
    visibility = ["//visibility:public"],
)

constraint_value(
    name = "incompatible",
    constraint_setting = ":incompatible_setting",
    visibility = ["//visibility:public"],
)
