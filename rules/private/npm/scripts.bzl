"""Runs the install scripts of the packages that `allow_scripts` names, after an install that ran none."""

load(":manager.bzl", "run_manager")
load(":paths.bzl", "join")
load(":store.bzl", "TREE")

visibility("//rules/...")

# These arguments run the scripts of the named packages only, not those of their dependencies or of the project.
# `allow_scripts` in MODULE.bazel replaces the package manager's own list of allowed scripts.
_REBUILD = {
    "npm": ["rebuild", "--ignore-scripts=false", "--dangerously-allow-all-scripts=true"],
    "pnpm": [
        "rebuild",
        "--recursive",
        "--config.include-workspace-root=true",
        "--config.ignore-scripts=false",
        "--config.dangerously-allow-all-builds=true",
        "--config.side-effects-cache=false",
    ],
}

def check_allowed(ctx, lockfile):
    """Fails on a name that is no package of the lockfile. A package manager would take it for a pattern, or skip it.

    Args:
      ctx: the repository's context.
      lockfile: the result of read_lockfile.
    """
    text = ctx.read(lockfile.root.get_child(join(lockfile.directory, lockfile.name)))
    spellings = ['node_modules/{}": {{'] if lockfile.manager == "npm" else ["\n  {}@", "\n  '{}@"]
    for name in ctx.attr.allow_scripts:
        if not any([spelling.format(name) in text for spelling in spellings]):
            fail("allow_scripts names {}, which is not a package in {}. Give the name alone, with no version or pattern.".format(repr(name), ctx.attr.lock))

def run_scripts(ctx, manager):
    """Runs the scripts, and ties the repository to this Node, for which an addon is compiled.

    Args:
      ctx: the repository's context.
      manager: the result of find_manager.
    """
    if manager.node:
        # Watch the real binary: `manager.node` may be a launcher, which stays the same when Node changes.
        ctx.watch(ctx.execute([manager.node, "--print", "process.execPath"]).stdout.strip() or manager.node)
    run_manager(ctx, manager, "run the install scripts of", _REBUILD[manager.name] + ["--"] + ctx.attr.allow_scripts)
    _forget_compilations(ctx)

def _forget_compilations(ctx):
    """node-gyp's records name the output base, and so would differ in each clone. No artifact ships them."""
    for found in ctx.execute(["find", TREE, "-path", "*/build/config.gypi"]).stdout.splitlines():
        build = ctx.path(found).dirname
        ctx.execute(["find", build, "-type", "f", "(", "-name", "*Makefile", "-o", "-name", "*.mk", "-o", "-name", "*.[od]", ")", "-delete"])
        ctx.delete(build.get_child("node_gyp_bins"))

        # Keep the file, but empty: the compiler recognises node-gyp's folder by it.
        ctx.delete(found)
        ctx.file(found, executable = False)
