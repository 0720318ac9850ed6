"""Replaces Debian's version, which expects methods that structs no longer have."""

def _to_dict(value):
    return {field: getattr(value, field) for field in dir(value)}

structs = struct(to_dict = _to_dict)
