"""agent_test."""

load(":action.bzl", "TOOL", "run_stage", "stage_args")
load(":providers.bzl", "BundleInfo")
load(":script.bzl", "NODE", "node_program", "template", "write_script")
load(":sources.bzl", "DEPS", "add_sources", "collect", "flag", "label_text", "workspace_path")

visibility("//rules/...")

def _test_impl(ctx):
    bundle = ctx.attr.bundle[BundleInfo]
    built = ctx.actions.declare_directory(ctx.label.name + ".built")

    args = stage_args(ctx, "test")
    args.add("project", bundle.directory)
    args.add("source", workspace_path(ctx.file.src))
    args.add("graph", bundle.graph)
    args.add("out", built.path)
    args.add_all(bundle.plans, before_each = "in")
    args.add_all(bundle.apps, before_each = "bundle")

    # A test may import its bundle's routes, even those that are not visible to it as deps.
    routes = [flag("uses", label_text(ctx.label), info.label) for info in bundle.sources if ":node_modules/" not in info.label]
    own = collect(ctx, [ctx.file.src], ctx.attr.deps + [ctx.attr.src], flags = routes)
    sources = add_sources(args, bundle.sources + [own], bundle.files)
    inputs = depset([bundle.graph] + bundle.plans + bundle.apps, transitive = [sources])
    run_stage(ctx, "RoutecTest", "Bundling %{label} with its routes", args, inputs, [built])

    words = {
        "built": built,
        "node": node_program(ctx),
        "project": bundle.directory,
    }
    script, runfiles = write_script(ctx, words, [built, ctx.file.src] + ctx.files.data + ctx.files._node)
    needed = [target[DefaultInfo].default_runfiles for target in ctx.attr.data + [ctx.attr._node]]
    return [
        DefaultInfo(executable = script, runfiles = runfiles.merge_all(needed)),
        # Bazel's own PATH has no Node from a version manager, so the test inherits the user's PATH.
        # If a label names Node, it does not, which keeps PATH out of the cache key.
        RunEnvironmentInfo(inherited_environment = [] if words["node"] else ["PATH"]),
    ]

agent_test = rule(
    implementation = _test_impl,
    test = True,
    attrs = TOOL | NODE | template("test.sh.tpl") | {
        "bundle": attr.label(doc = "The agent_bundle whose routes it tests.", providers = [BundleInfo], mandatory = True),
        "data": attr.label_list(doc = "Files that it reads as it runs.", allow_files = True),
        "deps": DEPS,
        "src": attr.label(doc = "The test's file.", allow_single_file = True, mandatory = True),
    },
)
