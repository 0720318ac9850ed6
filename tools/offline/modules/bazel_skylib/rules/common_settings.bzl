"""Replaces Debian's version, which predates the `scope` attribute."""

BuildSettingInfo = provider("The value of a build setting.", fields = ["value"])

def _setting_impl(ctx):
    return [BuildSettingInfo(value = ctx.build_setting_value)]

def _setting(value_type):
    return rule(
        implementation = _setting_impl,
        build_setting = value_type,
        attrs = {
            "scope": attr.string(default = "universal"),
            "values": attr.string_list(),
        },
    )

bool_flag = _setting(config.bool(flag = True))
bool_setting = _setting(config.bool())
string_flag = _setting(config.string(flag = True))
string_list_flag = _setting(config.string_list(flag = True))
string_setting = _setting(config.string())
