"""Fetches one release archive, as tools/release/archives writes it, and checks that it fits these rules."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "get_auth")

visibility("//rules/...")

_PROGRAMS = ["routec", "routec-action"]

def _release_archive_impl(ctx):
    urls = ctx.attr.urls
    ctx.download_and_extract(url = urls, output = "archive", sha256 = ctx.attr.sha256, type = "tar.gz", auth = get_auth(ctx, urls))

    # The versions must match, because any release may change the arguments that the rules give routec-action.
    version = ctx.read(Label("//compiler/internal/version:version.go")).partition('const Number = "')[2].partition('"')[0]
    wanted = "routec-{}-{}".format(version, ctx.attr.platform)
    found = [path.basename for path in ctx.path("archive").readdir()]
    if wanted not in found:
        fail(_MISFIT.format(url = urls[0], found = ", ".join(found), version = version, platform = ctx.attr.platform, wanted = wanted))
    for program in _PROGRAMS:
        path = ctx.path("archive").get_child(wanted, program)
        if not path.exists:
            fail("routec.toolchain: {} has no {}, so it is older than these rules. Use a later release, or remove the line to build from source.".format(urls[0], program))
        ctx.rename(path, program)
    ctx.file("BUILD.bazel", "exports_files({})\n".format(_PROGRAMS))
    return ctx.repo_metadata(reproducible = True)

_MISFIT = """routec.toolchain: {url} holds {found}, but the rules are those of routec {version} and the platform is {platform}.
Give the URL and digest of {wanted}.tar.gz, or depend on the version of routec that the archive is from."""

release_archive = repository_rule(
    implementation = _release_archive_impl,
    attrs = {
        "platform": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)
