"""Gives each macro's targets their visibility: what the user wrote, and else the whole repository."""

visibility("//rules/...")

# The default of each macro's `visibility`. It cannot be None, which already means the package's default.
UNSET = struct()

REPOSITORY = ["//:__subpackages__"]

_PUBLIC = Label("//visibility:public")
_PRIVATE = Label("//visibility:private")

def _has_default():
    """Whether the package has a `default_visibility`.

    Bazel reports a private default and no default alike, so Gazelle marks a private one with a label of routec's.
    """
    own = native.package_relative_label(":__pkg__")
    return any([label not in [own, _PRIVATE] for label in native.package_default_visibility()])

# buildifier: disable=unnamed-macro
def visible(given, always = [], by_default = []):
    """Decides one target's visibility.

    Args:
      given: the macro's `visibility`.
      always: list of labels: who can always see the target, whatever the user wrote.
      by_default: list of labels: who can also see it, unless it has a `visibility` of its own.

    Returns:
      A value for the attribute.
    """
    if given == UNSET and not _has_default():
        return REPOSITORY
    if given == UNSET or given == None:
        given = native.package_default_visibility() + by_default
    labels = {native.package_relative_label(label): True for label in list(given) + always}
    if _PUBLIC in labels:
        return [_PUBLIC]
    return [label for label in labels if label != _PRIVATE]

def packages_above():
    """The packages where the bundle of this directory's project can be."""
    parts = native.package_name().split("/")
    return ["//{}:__pkg__".format("/".join(parts[:depth])) for depth in range(len(parts))]

# buildifier: disable=unnamed-macro
def package_of(label):
    """The package of a target, as a list for `visibility`. An attribute that is missing is its rule's to report."""
    if type(label) not in ["string", "Label"]:
        return []
    return [native.package_relative_label(label).same_package_label("__pkg__")]
