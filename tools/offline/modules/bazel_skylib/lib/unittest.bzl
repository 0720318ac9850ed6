"""Stand-in: rulesets load this for their own tests, which are never built here."""

def _nothing(*_args, **_kwargs):
    return None

asserts = struct()
unittest = struct(make = _nothing, suite = _nothing)
