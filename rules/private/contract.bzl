"""agent_contract."""

load(":action.bzl", "TOOL")
load(":providers.bzl", "BundleInfo")
load(":script.bzl", "template", "write_script")
load(":sources.bzl", "label_text")

visibility("//rules/...")

_ATTRS = {
    "bundle": attr.label(doc = "The agent_bundle.", providers = [BundleInfo], mandatory = True),
    "contract": attr.label(doc = "The committed contract.json.", allow_single_file = True, mandatory = True),
}

def _contract_test_impl(ctx):
    files = {
        "built": ctx.attr.bundle[BundleInfo].contract,
        "committed": ctx.file.contract,
        "tool": ctx.executable._tool,
    }
    script, runfiles = write_script(ctx, files | {"label": label_text(ctx.label)}, files.values())
    return [DefaultInfo(executable = script, runfiles = runfiles)]

def _contract_update_impl(ctx):
    built = ctx.attr.bundle[BundleInfo].contract
    script, runfiles = write_script(ctx, {"built": built, "committed": ctx.file.contract}, [built])
    return [DefaultInfo(executable = script, runfiles = runfiles)]

agent_contract_test = rule(
    implementation = _contract_test_impl,
    test = True,
    attrs = _ATTRS | TOOL | template("contract_test.sh.tpl"),
)

agent_contract_update = rule(
    implementation = _contract_update_impl,
    executable = True,
    attrs = _ATTRS | template("contract_update.sh.tpl"),
)
