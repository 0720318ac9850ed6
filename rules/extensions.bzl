"""The module extension that installs npm packages for `agent_node_modules`.

```starlark
npm = use_extension("@routec//rules:extensions.bzl", "npm")
npm.install(lock = "//:package-lock.json")
```
"""

load("//rules/private/npm:extension.bzl", _npm = "npm")

npm = _npm
