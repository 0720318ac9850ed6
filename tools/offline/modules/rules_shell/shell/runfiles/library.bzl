"""Stand-in: puts runfiles.bash where scripts look for it."""

def _runfiles_library_impl(ctx):
    links = {"bazel_tools/tools/bash/runfiles/runfiles.bash": ctx.file.src}
    return [DefaultInfo(runfiles = ctx.runfiles(root_symlinks = links))]

runfiles_library = rule(
    implementation = _runfiles_library_impl,
    attrs = {"src": attr.label(allow_single_file = True)},
)
