"""agent_package."""

load(":action.bzl", "TOOL", "run_stage", "stage_args")
load(":providers.bzl", "BundleInfo")

visibility("//rules/...")

_EXTENSIONS = {"mcpb": ".mcpb", "npm": ".tgz", "oci": ".tar", "tar": ".tar"}
_OPTIONS = ["format", "target", "server", "package_name", "author", "version_key", "commit_key"]

def _package_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + _EXTENSIONS[ctx.attr.format])
    graph = ctx.attr.bundle[BundleInfo].graph
    entries = ctx.attr.bundle[OutputGroupInfo]._entries.to_list()

    # Without `target` the action chooses, as only the graph knows which hosts get a server.
    hosts = [file for file in ctx.files.bundle if file.is_directory and ctx.attr.target in ["", file.basename]]

    args = stage_args(ctx, "package")
    args.add("graph", graph)
    args.add("out", out)
    args.add_all(entries, before_each = "bundle")
    for host in hosts:
        args.add_all(["directory", host.basename, host], expand_directories = False)
    options = {name: getattr(ctx.attr, name) for name in _OPTIONS} | {"base": _base(ctx), "platforms": " ".join(ctx.attr.platforms)}
    for name, value in options.items():
        if "\n" in value:
            fail("must be one line", attr = name)

        # Bazel would read a value such as @acme/notes, alone on its line, as the name of a file of arguments.
        args.add("option", "{}={}".format(name, value))

    # Only this action reads the status, so a new commit bundles nothing again.
    status = [ctx.info_file] if ctx.attr.stamp else []
    args.add_all(status, before_each = "status")

    inputs = depset([graph] + entries + hosts + ctx.files.base + status)
    run_stage(ctx, "RoutecPackage", "Packaging %{label}", args, inputs, [out])
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

def _base(ctx):
    """The path of the base's archive or layout."""
    if not ctx.attr.base:
        return ""
    layouts = [file.dirname for file in ctx.files.base if file.basename == "oci-layout"]
    paths = layouts or [file.path for file in ctx.files.base]
    if len(paths) != 1:
        fail("must be one archive, one directory, or the files of one OCI layout", attr = "base")
    return paths[0]

agent_package = rule(
    implementation = _package_impl,
    attrs = TOOL | {
        "author": attr.string(doc = "Shown as the package's author."),
        "base": attr.label(doc = "An image's base: an OCI layout, or an archive of one.", allow_files = True),
        "bundle": attr.label(doc = "The agent_bundle.", providers = [BundleInfo], mandatory = True),
        "commit_key": attr.string(doc = "The workspace status's key for the commit.", default = "STABLE_GIT_COMMIT"),
        "format": attr.string(doc = "The kind of package.", values = _EXTENSIONS.keys(), mandatory = True),
        "package_name": attr.string(doc = "The package's name, if not the plugin's."),
        "platforms": attr.string_list(doc = "The platforms of the base to build on, such as linux/arm64."),
        "server": attr.string(doc = "The one server to package."),
        "stamp": attr.bool(doc = "Set by the macro: whether to read the workspace status."),
        "target": attr.string(doc = "The host whose directory is packaged."),
        "version_key": attr.string(doc = "The workspace status's key for the version.", default = "STABLE_VERSION"),
    },
)
