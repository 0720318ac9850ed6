"""The npm module extension: one repository for each lockfile, and an index of what they hold.

Loading a BUILD file needs only the index. A lockfile is installed when one of its packages is built.
"""

load(":install.bzl", "npm_install")
load(":lockfile.bzl", "read_json", "read_lockfile")
load(":manager.bzl", "check_platforms")
load(":paths.bzl", "join")

visibility("//rules/...")

_DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]

def _npm_impl(ctx):
    index = {}
    for module in ctx.modules:
        for tag in module.tags.install:
            check_platforms(tag)
            lockfile = read_lockfile(ctx, tag.lock)
            names = _dependency_names(ctx, tag.lock, lockfile)
            repository = "_".join([module.name or "root", lockfile.manager, _safe(lockfile.directory)]).rstrip("_")
            npm_install(
                name = repository,
                allow_scripts = tag.allow_scripts,
                data = tag.data,
                lock = tag.lock,
                names = names,
                node = tag.node,
                package_manager = tag.package_manager,
            )
            for directory in names:
                index["{}//{}".format(tag.lock.repo_name, directory)] = [repository, names[directory]]
    _index(name = "routec_npm", content = json.encode_indent(index))
    return ctx.extension_metadata(reproducible = True)

def _dependency_names(ctx, lock, lockfile):
    """The packages that each first-party directory may import. The lockfile's directory may also import every workspace."""
    names = {}
    workspaces = []
    for directory in lockfile.importers:
        path = lockfile.root.get_child(join(directory, "package.json"))
        ctx.watch(path)
        if not path.exists:
            fail("{} names {}, which is gone. Run `{} install`.".format(lock, path, lockfile.manager))
        manifest = read_json(ctx, path)
        names[directory] = [name for field in _DEPENDENCY_FIELDS for name in manifest.get(field) or {}]
        if directory != lockfile.directory and "name" in manifest:
            workspaces.append(manifest["name"])
    names[lockfile.directory].extend(workspaces)
    return {directory: sorted(set(listed)) for directory, listed in names.items()}

def _safe(directory):
    """Escapes a directory's path for use in a repository's name. Different paths give different names."""
    return "".join([
        char if char.isalnum() or char == "-" else "." if char == "/" else "_{}_".format(hash(char))
        for char in directory.elems()
    ])

def _index_impl(ctx):
    ctx.file("BUILD.bazel")
    ctx.file("index.bzl", "IMPORTERS = {}\n\ndef resolve(label):\n    return Label(label)\n".format(ctx.attr.content))

_index = repository_rule(implementation = _index_impl, attrs = {"content": attr.string()})

_install = tag_class(
    doc = "Installs a lockfile with npm or pnpm.",
    attrs = {
        "allow_scripts": attr.string_list(doc = "The names of the packages whose install scripts run. No other script does."),
        "data": attr.label_list(doc = "Further files that the package manager reads, such as .pnpmfile.cjs."),
        "lock": attr.label(doc = "package-lock.json or pnpm-lock.yaml.", mandatory = True),
        "node": attr.string_keyed_label_dict(doc = "The file `node` for each platform, or for `default`. Without one, it is that on PATH."),
        "package_manager": attr.string_keyed_label_dict(doc = "npm or pnpm likewise. Without one, it is that beside `node`, or on PATH."),
    },
)

npm = module_extension(implementation = _npm_impl, tag_classes = {"install": _install})
