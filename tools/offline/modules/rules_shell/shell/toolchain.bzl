"""Stand-in: the machine's Bash as a toolchain."""

def _system_shell_impl(_ctx):
    return [platform_common.ToolchainInfo(path = "/bin/bash")]

system_shell = rule(implementation = _system_shell_impl)
