"""Reads from a lockfile which files of the checkout an install needs. Versions are the package manager's job."""

load(":paths.bzl", "join")

visibility("//rules/...")

def read_json(ctx, path):
    """Reads a JSON file, past the byte-order mark that some editors write."""
    return json.decode("{" + ctx.read(path).partition("{")[2], default = None) or fail("{} is not valid JSON.".format(path))

def read_lockfile(ctx, lock):
    """Reads package-lock.json or pnpm-lock.yaml.

    Args:
      ctx: a module or repository context.
      lock: the lockfile's Label.

    Returns:
      A struct of `manager`, the lockfile's `directory` and `name`, `importers` (the directories of the
      first-party package.json files) and `archives` (the tarballs and patches that it names).
      Paths start at `root`, the workspace's directory.
    """

    # The lockfile's own directory need not be a package, so it is found from the root.
    root = ctx.path(lock.relative("//:MODULE.bazel")).dirname
    directory = join(lock.package, lock.name, "..")
    name = lock.name.split("/")[-1]
    path = root.get_child(join(directory, name))
    ctx.watch(path)
    if not path.exists:
        fail("npm.install names {}, which does not exist. Run `npm install` or `pnpm install`.".format(path))
    if name == "package-lock.json":
        manager, (importers, archives) = "npm", _read_npm(read_json(ctx, path), path)
    elif name == "pnpm-lock.yaml":
        manager, (importers, archives) = "pnpm", _read_pnpm(ctx.read(path))
    else:
        fail("npm.install reads package-lock.json or pnpm-lock.yaml, not {}.".format(path))

    return struct(
        root = root,
        manager = manager,
        directory = directory,
        name = name,
        importers = [join(directory, path) for path in importers],
        archives = [join(directory, path) for path in archives],
    )

def _read_npm(content, lock):
    if "packages" not in content:
        fail("{} comes from npm 6 or older. Run `npm install` with a newer npm to upgrade it.".format(lock))
    importers = []
    archives = []
    for path, package in content["packages"].items():
        if "node_modules" not in path.split("/") and not package.get("extraneous"):
            importers.append(path)
        elif package.get("resolved", "").startswith("file:"):
            archives.append(package["resolved"].removeprefix("file:"))
    return importers, archives

def _read_pnpm(text):
    """pnpm writes the file in one fixed style, so lines and their indentation are enough."""
    importers = {".": True}
    archives = []
    section = ""
    for line in text.splitlines():
        content = line.strip()
        indent = len(line) - len(line.lstrip(" "))
        if content and indent == 0:
            section = content
        elif section == "importers:" and indent == 2:
            importers[content.removesuffix(" {}").removesuffix(":").strip("'\"")] = True
        elif section == "patchedDependencies:" and content.startswith("path: "):
            archives.append(content.removeprefix("path: ").strip("'\""))
        elif content.startswith("resolution:") and "tarball: file:" in content:
            archives.append(content.partition("tarball: file:")[2].removesuffix("}"))
    return importers.keys(), archives
