"""Installs one lockfile in a repository of its own, with the user's package manager and settings."""

load(":lockfile.bzl", "read_lockfile")
load(":manager.bzl", "find_manager", "run_manager")
load(":paths.bzl", "join")
load(":scripts.bzl", "check_allowed", "run_scripts")
load(":store.bzl", "TREE", "store_targets")

visibility("//rules/...")

_ARGUMENTS = {
    "npm": ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"],
    "pnpm": [
        "install",
        "--ignore-scripts",
        "--frozen-lockfile",
        "--prod=false",
        # Copy the files. With hard links, another install would change their ctime, and Bazel would fetch again.
        "--config.package-import-method=clone-or-copy",
        "--config.enable-global-virtual-store=false",
        # The side-effects cache would bring in files that the scripts of other installs made.
        "--config.side-effects-cache=false",
    ],
}

_SETTINGS = [".npmrc", "pnpm-workspace.yaml"]

def _npm_install_impl(ctx):
    lockfile = read_lockfile(ctx, ctx.attr.lock)
    check_allowed(ctx, lockfile)
    manager = find_manager(ctx, lockfile)
    ctx.report_progress("Installing " + join(lockfile.directory, lockfile.name))
    _copy(ctx, lockfile, _inputs(ctx, lockfile))
    if lockfile.unnamed_patches:
        _copy(ctx, lockfile, _patches(ctx, lockfile, manager))

    # Only install scripts need the packages' commands in node_modules/.bin.
    no_commands = ["--no-bin-links"] if lockfile.manager == "npm" and not ctx.attr.allow_scripts else []
    run_manager(ctx, manager, "install", _ARGUMENTS[lockfile.manager] + no_commands)
    if ctx.attr.allow_scripts:
        run_scripts(ctx, manager)

    load_rules = 'load("{}", "npm_link", "npm_package")'.format(Label(":package.bzl"))
    ctx.file("BUILD.bazel", "\n".join([load_rules] + store_targets(ctx, lockfile, ctx.attr.names)) + "\n")

def _inputs(ctx, lockfile):
    """Lists the files of the checkout that the package manager reads."""
    paths = [join(lockfile.directory, name) for name in [lockfile.name] + _SETTINGS]
    paths += [join(directory, "package.json") for directory in lockfile.importers]
    paths += [join(label.package, label.name) for label in ctx.attr.data]
    return paths + lockfile.archives

def _patches(ctx, lockfile, manager):
    """Asks pnpm for the patches' paths. They are in pnpm-workspace.yaml, which may be any YAML."""
    printed = run_manager(ctx, manager, "list the patches of", ["config", "get", "patchedDependencies", "--json"])
    patches = json.decode("{" + printed.partition("{")[2], default = None)
    if not patches:
        fail("{} has patches, but this pnpm finds none in pnpm-workspace.yaml. Use the pnpm that wrote the lockfile, or run `pnpm install`.".format(ctx.attr.lock))
    tree = str(ctx.path(TREE).realpath) + "/"
    return [join(path.removeprefix(tree)) if path.startswith("/") else join(lockfile.directory, path) for path in patches.values()]

def _copy(ctx, lockfile, paths):
    for path in set(paths):
        source = lockfile.root.get_child(path)
        ctx.watch(source)
        if source.exists:
            ctx.file(join(TREE, path), ctx.read(source), executable = False)

npm_install = repository_rule(
    implementation = _npm_install_impl,
    attrs = {
        "allow_scripts": attr.string_list(),
        "data": attr.label_list(),
        "lock": attr.label(mandatory = True),
        "names": attr.string_list_dict(doc = "The packages that each first-party directory may import."),
        "node": attr.string_keyed_label_dict(),
        "package_manager": attr.string_keyed_label_dict(),
    },
)
