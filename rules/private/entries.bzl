"""Works out which entries a bundle has, and what each one reads.

The graph stage checks the result against the compiler's own, so the two cannot drift unnoticed.
"""

visibility("//rules/...")

_EVERY = "*"
_SHARED = "shared"

def sources_by_entry(routes, extra):
    """Groups the routes' sources by entry.

    Args:
      routes: the routes of RoutesInfo.
      extra: list of string: the entries that belong to no route.

    Returns:
      A dict from an entry's name to a list of SourcesInfo.
    """
    entries = {name: [] for name in extra}
    custom = {}
    for route in routes:
        for name in route.entries:
            entries.setdefault(name, []).extend([route.sources] + route.peers)
            if route.id.startswith("entry:"):
                custom[name] = True

            # An App's server needs an entry even if no code of a route goes into it.
            if name.startswith("apps/"):
                entries.setdefault("mcp/" + name.split("/")[1], []).extend(route.peers)

    every = entries.pop(_EVERY, [])
    shared = entries.pop(_SHARED, [])
    generated = [name for name in sorted(entries) if name not in custom and not name.startswith("apps/")]
    for name in generated:
        entries[name].extend(every)

    servers = [name for name in generated if name.startswith("mcp/")]
    if servers:
        entries[servers[0]].extend(shared)
    return entries
