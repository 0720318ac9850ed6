"""One host's directory of a bundle. A filegroup would bring along the whole bundle's runfiles."""

visibility("//rules/...")

def _host_impl(ctx):
    directory = ctx.attr.bundle[OutputGroupInfo][ctx.attr.host]
    return [DefaultInfo(files = directory, runfiles = ctx.runfiles(transitive_files = directory))]

agent_host = rule(
    implementation = _host_impl,
    attrs = {
        "bundle": attr.label(doc = "The agent_bundle.", mandatory = True),
        "host": attr.string(doc = "One of its `targets`.", mandatory = True),
    },
)
