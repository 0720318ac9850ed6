"""Stand-in: the names that rules_go loads and uses only for cgo."""

C_COMPILE_ACTION_NAME = "c-compile"
CPP_COMPILE_ACTION_NAME = "c++-compile"
CPP_LINK_DYNAMIC_LIBRARY_ACTION_NAME = "c++-link-dynamic-library"
CPP_LINK_EXECUTABLE_ACTION_NAME = "c++-link-executable"
CPP_LINK_STATIC_LIBRARY_ACTION_NAME = "c++-link-static-library"
OBJC_COMPILE_ACTION_NAME = "objc-compile"
OBJCPP_COMPILE_ACTION_NAME = "objc++-compile"
