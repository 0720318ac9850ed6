"""agent_catalog, and what it shares with agent_policy.

Both run the routec command. Their code stays out of routec-action, because a change to that tool reruns every action.
"""

load(":providers.bzl", "BundleInfo", "ContractInfo")

visibility("//rules/...")

def contract_target(bundle):
    return bundle + ".contract_json"

# buildifier: disable=unnamed-macro
def contract_targets(bundles):
    """Turns the labels of bundles into those of their contracts."""
    labels = [native.package_relative_label(bundle) for bundle in bundles]
    return [label.same_package_label(contract_target(label.name)) for label in labels]

def _bundle_contract_impl(ctx):
    bundle = ctx.attr.bundle[BundleInfo]
    return [ContractInfo(contract = bundle.contract, directory = bundle.directory)]

bundle_contract = rule(
    implementation = _bundle_contract_impl,
    attrs = {"bundle": attr.label(providers = [BundleInfo], mandatory = True)},
)

INPUTS = {
    "bundles": attr.label_list(doc = "The agent_bundle targets, which the macro turns into their contracts.", providers = [ContractInfo]),
    "codeowners": attr.label(doc = "The repository's CODEOWNERS. Without it, nothing has an owner.", allow_single_file = True),
}

def write_inputs(ctx, in_runfiles):
    """Writes the file that `routec catalog --contracts` reads.

    Args:
      ctx: the rule's context.
      in_runfiles: whether the command starts in its runfiles, and not in the execution root.

    Returns:
      That File, and a list of it and all the Files that it names.
    """
    infos = [target[ContractInfo] for target in ctx.attr.bundles]
    files = [info.contract for info in infos] + ctx.files.codeowners
    paths = {file: file.short_path if in_runfiles else file.path for file in files}
    manifest = ctx.actions.declare_file(ctx.label.name + ".inputs.json")
    ctx.actions.write(manifest, json.encode({
        "codeowners": paths.get(ctx.file.codeowners, ""),
        "projects": [{"contract": paths[info.contract], "dir": info.directory} for info in infos],
    }))
    return manifest, files + [manifest]

_EXTENSIONS = {"html": ".html", "json": ".json", "text": ".txt"}

def _catalog_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + _EXTENSIONS[ctx.attr.format])
    manifest, inputs = write_inputs(ctx, in_runfiles = False)
    ctx.actions.run(
        executable = ctx.executable._routec,
        arguments = ["catalog", "--format", ctx.attr.format, "--contracts", manifest.path, "--out", out.path],
        inputs = inputs,
        outputs = [out],
        mnemonic = "RoutecCatalog",
        progress_message = "Writing the catalog %{label}",
    )
    return [DefaultInfo(files = depset([out]))]

agent_catalog = rule(
    implementation = _catalog_impl,
    attrs = INPUTS | {
        "format": attr.string(values = _EXTENSIONS.keys(), mandatory = True),
        "_routec": attr.label(default = Label("//rules/private/toolchain:routec"), executable = True, cfg = "exec"),
    },
)
