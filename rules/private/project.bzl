"""agent_project."""

load(":action.bzl", "TOOL", "run_stage", "stage_args")
load(":providers.bzl", "ProjectInfo")
load(":sources.bzl", "collect", "flag", "package_path", "workspace_path")

visibility("//rules/...")

def _project_impl(ctx):
    files = []
    flags = []
    for src in ctx.files.srcs:
        if src.basename == "package.json":
            trimmed = _trim(ctx, src)
            files.append(trimmed)
            flags.append(flag("fallback", workspace_path(src), trimmed))
        else:
            files.append(src)
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        ProjectInfo(directory = package_path(ctx.label), srcs = ctx.files.srcs),
        collect(ctx, [], ctx.attr.deps, files, flags),
    ]

def _trim(ctx, manifest):
    """Cuts a package.json down to the fields that resolve imports, so that a new dependency or script reruns no route."""
    trimmed = ctx.actions.declare_file("{}.trimmed/{}".format(ctx.label.name, workspace_path(manifest)))
    args = stage_args(ctx, "trim")
    args.add("in", manifest)
    args.add("out", trimmed)
    run_stage(ctx, "RoutecTrim", "Reading %{input}", args, depset([manifest]), [trimmed])
    return trimmed

agent_project = rule(
    implementation = _project_impl,
    attrs = TOOL | {
        "deps": attr.label_list(
            doc = "The agent_project above this one, and whatever holds a tsconfig.json's `extends`.",
            allow_files = True,
        ),
        "srcs": attr.label_list(
            doc = "The directory's package.json and TypeScript configuration.",
            allow_files = True,
        ),
    },
)
