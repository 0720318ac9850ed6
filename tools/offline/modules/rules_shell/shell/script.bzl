"""Stand-in: runs one script, with its data and libraries as runfiles."""

def _script_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.files.srcs[0], is_executable = True)
    needed = [target[DefaultInfo] for target in ctx.attr.srcs + ctx.attr.data + ctx.attr.deps]
    runfiles = ctx.runfiles(transitive_files = depset(transitive = [info.files for info in needed]))
    return [DefaultInfo(
        executable = executable,
        runfiles = runfiles.merge_all([info.default_runfiles for info in needed]),
    )]

def script_rule(**kind):
    return rule(
        implementation = _script_impl,
        attrs = {
            "data": attr.label_list(allow_files = True),
            "deps": attr.label_list(),
            "srcs": attr.label_list(allow_files = True),
        },
        **kind
    )
