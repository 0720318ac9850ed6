"""Gives each entry's action its input files.

The compiler decides which entries hold a route, and Gazelle copies that into `entries`. Bazel must know each
action's inputs before any has run, so the three names that stand for other entries are expanded here. The graph
stage checks the result against its own plans.
"""

load(":kinds.gen.bzl", "CUSTOM_IDS", "EVERY_ENTRY", "HOOK_ENTRIES", "PAGE_ENTRIES", "PROGRAM_ENTRIES", "SERVER_ENTRIES", "SHARED_ENTRY")

visibility("//rules/...")

def is_page(entry):
    """Tells an App's entry from those that run on Node."""
    return entry.startswith(PAGE_ENTRIES)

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
            if route.id.startswith(CUSTOM_IDS):
                custom[name] = True

            # An App's server needs an entry even if no code of a route goes into it.
            if is_page(name):
                entries.setdefault(SERVER_ENTRIES + name.split("/")[1], []).extend(route.peers)

    every = entries.pop(EVERY_ENTRY, [])
    shared = entries.pop(SHARED_ENTRY, [])
    programs = entries.pop(PROGRAM_ENTRIES, [])
    for name in entries:
        if not is_page(name) and not name.startswith(HOOK_ENTRIES):
            entries[name].extend(programs)

    generated = [name for name in sorted(entries) if name not in custom and not is_page(name)]
    for name in generated:
        entries[name].extend(every)

    servers = [name for name in generated if name.startswith(SERVER_ENTRIES)]
    if servers:
        entries[servers[0]].extend(shared)
    return entries
