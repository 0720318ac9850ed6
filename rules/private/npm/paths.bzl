"""Slash-separated paths from the root of the workspace, which is the empty string."""

visibility("//rules/...")

def join(*paths):
    """Joins paths and folds away `.` and `..`.

    Args:
      *paths: strings.

    Returns:
      The path.
    """
    parts = []
    for part in "/".join(paths).split("/"):
        if part == "..":
            if not parts:
                fail("{} is outside the Bazel workspace. Move it inside, or publish it.".format("/".join(paths)))
            parts.pop()
        elif part not in ["", "."]:
            parts.append(part)
    return "/".join(parts)

def ancestors(directory):
    """A directory and each one above it, nearest first."""
    parts = directory.split("/") if directory else []
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
