"""The rules that build agent tooling. Gazelle writes every target; docs/bazel.md lists the attributes.

Each rule's visibility defaults to its package's `default_visibility` or, without one, to the whole
repository that calls it.
"""

load("//rules/private:bundle.bzl", bundle = "agent_bundle")
load("//rules/private:catalog.bzl", "bundle_contract", "contract_target", "contract_targets", catalog = "agent_catalog")
load("//rules/private:contract.bzl", contract_test = "agent_contract_test", contract_update = "agent_contract_update")
load("//rules/private:host.bzl", host_directory = "agent_host")
load("//rules/private:library.bzl", library = "agent_library")
load("//rules/private:package.bzl", package_rule = "agent_package")
load("//rules/private:policy.bzl", policy_test = "agent_policy_test")
load("//rules/private:project.bzl", project = "agent_project")
load("//rules/private:route.bzl", route = "agent_route", routes = "agent_routes")
load("//rules/private:test.bzl", route_test = "agent_test")
load("//rules/private:typecheck.bzl", typecheck_test = "agent_typecheck_test")
load("//rules/private:visibility.bzl", "REPOSITORY", "UNSET", "package_of", "packages_above", "visible")
load("//rules/private/npm:node_modules.bzl", "node_modules")

_BELOW = [":__subpackages__"]

def agent_project(name, visibility = UNSET, **kwargs):
    """A directory's package.json and tsconfig.json, which say how imports resolve below it."""
    project(name = name, visibility = visible(visibility, by_default = _BELOW), **kwargs)

def agent_library(name, visibility = UNSET, **kwargs):
    """A module or asset that routes import, or all the modules of an import cycle."""
    library(name = name, visibility = visible(visibility), **kwargs)

def agent_route(name, visibility = UNSET, **kwargs):
    """One route. Building it reads and checks the route's exports, config and schemas."""
    route(name = name, visibility = visible(visibility, package_of(kwargs.get("project"))), **kwargs)

def agent_routes(name, visibility = UNSET, **kwargs):
    """The routes of one directory, and the npm packages that their generated entries need."""
    routes(name = name, visibility = visible(visibility, packages_above()), **kwargs)

def agent_bundle(name, targets = ["portable"], visibility = UNSET, **kwargs):
    """Builds all that `routec build` does, and adds `<name>.<host>` for each host's directory.

    Args:
      name: the target, and the directory of its outputs.
      targets: the root config's host targets.
      visibility: of the bundle and of its hosts' targets.
      **kwargs: the other attributes.
    """
    bundle(
        name = name,
        committed_contract = native.glob(["contract.json"], allow_empty = True),
        targets = targets,
        visibility = visible(visibility, by_default = _BELOW),
        **kwargs
    )

    # The contract is always visible to the packages above, so a project cannot hide from their catalogs and policies.
    bundle_contract(
        name = contract_target(name),
        bundle = name,
        visibility = visible(visibility, packages_above()),
        **_inherited(kwargs)
    )
    for host in targets:
        host_directory(
            name = "{}.{}".format(name, host),
            bundle = name,
            host = host,
            visibility = visible(visibility),
            **_inherited(kwargs)
        )

def agent_contract(name, bundle, contract, size = "small", visibility = UNSET, **kwargs):
    """Tests that the committed contract is current, and adds `<name>.update` to rewrite it."""
    shared = {"bundle": bundle, "contract": contract, "visibility": visible(visibility)}
    contract_test(name = name, size = size, **(shared | kwargs))
    contract_update(name = name + ".update", **(shared | _inherited(kwargs)))

def agent_catalog(name, bundles = [], format = "html", visibility = UNSET, **kwargs):
    """What `routec catalog` prints for some bundles, as `<name>.html`, `<name>.json` or `<name>.txt`."""
    catalog(name = name, bundles = contract_targets(bundles), format = format, visibility = visible(visibility), **kwargs)

def agent_policy(name, bundles = [], size = "small", visibility = UNSET, **kwargs):
    """Tests that the routes and servers of some bundles keep the rules of a policy."""
    policy_test(name = name, bundles = contract_targets(bundles), size = size, visibility = visible(visibility), **kwargs)

def agent_test(name, size = "small", visibility = UNSET, **kwargs):
    """One file of route tests, bundled with its project's routes and run by node:test."""
    route_test(name = name, size = size, visibility = visible(visibility), **kwargs)

def agent_package(name, stamp = -1, visibility = UNSET, **kwargs):
    """A bundle as one file to ship: a tar, an image, an npm package or a Claude Desktop bundle.

    Args:
      name: the target, and its file's name less the extension.
      stamp: 1 takes the version and the commit from the workspace status, 0 does not, and -1 follows --stamp.
      visibility: of the target.
      **kwargs: the other attributes, which docs/packaging.md lists.
    """
    if stamp == -1:
        stamp = select({Label("//rules/private:stamp"): True, "//conditions:default": False})
    package_rule(name = name, stamp = stamp, visibility = visible(visibility), **kwargs)

def agent_typecheck(name, size = "medium", visibility = UNSET, **kwargs):
    """Tests that the project's own TypeScript finds no error in a bundle's sources and `types`."""
    typecheck_test(name = name, size = size, visibility = visible(visibility), **kwargs)

def agent_typecheck_srcs(name, visibility = [], **kwargs):
    """The files of one directory that only the type check reads, for the `types` of the bundle above it."""
    native.filegroup(name = name, visibility = visible(visibility, packages_above()), **kwargs)

def agent_node_modules(name = "node_modules", visibility = REPOSITORY):
    """Declares `node_modules/<package>` for each dependency of the package.json beside it."""

    # These ignore a private default: they are third-party code, and an importer's type check needs a library's @types.
    node_modules(name = name, visibility = visibility)

def _inherited(kwargs):
    return {key: kwargs[key] for key in ["tags", "target_compatible_with", "testonly"] if key in kwargs}
