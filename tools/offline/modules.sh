# shellcheck shell=bash disable=SC2154
# The Bazel modules that would otherwise come from the registry. Part of setup.sh.

# Bazel's own module asks for these, and a Go build loads nothing from them.
unused_modules=(buildozer protobuf rules_java rules_proto rules_python zlib)

install_downloaded_modules() {
  install_rules_go_and_gazelle
  install_skylib
}

install_other_modules() {
  install_platforms
  (cd "$modules" && mkdir "${unused_modules[@]}")

  # The stand-ins, and the files that bring the real modules above up to date.
  cp -R "$here/modules/." "$modules"

  local module
  for module in "$modules"/*; do
    if [[ ! -e $module/MODULE.bazel ]]; then
      echo "module(name = \"${module##*/}\")" > "$module/MODULE.bazel"
      find "$module" -type d -exec sh -c '[ -e "$1/BUILD.bazel" ] || touch "$1/BUILD.bazel"' _ {} \;
    fi
  done
}

# Both are requirements in go.mod, so go.sum vouches for them.
install_rules_go_and_gazelle() {
  copy_go_module github.com/bazelbuild/rules_go "$modules/rules_go"
  copy_go_module github.com/bazelbuild/bazel-gazelle "$modules/gazelle"
  copy_go_module github.com/bazel-contrib/bazel-gazelle/v2 "$modules/gazelle/v2"

  # A Go module's archive has no executable bits, and lacks some files that Gazelle lists as its own.
  find "$modules/rules_go" "$modules/gazelle" -name '*.sh' -exec chmod +x {} +
  GOWORK=off go -C "$modules/gazelle" run internal/list_repository_tools_srcs.go \
    -dir . -generate internal/go_repository_tools_srcs.bzl
}

copy_go_module() {
  go -C "$checkout" mod download "$1"
  copy_writable "$(go -C "$checkout" list -m -f '{{.Dir}}' "$1")" "$2"
}

# Bazel embeds an older copy, which lacks one processor that rules_go names.
install_platforms() {
  copy_writable "$output_root"/install/*/platforms "$modules/platforms"
  echo 'constraint_value(name = "loongarch64", constraint_setting = ":cpu")' >> "$modules/platforms/cpu/BUILD"
}

# Debian's package, fetched with private package lists so that no root is needed.
install_skylib() {
  local apt=$cache/apt
  if [[ ! -d $apt/skylib ]]; then
    local options=(-qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$apt/lists/partial" "$apt/cache"
    apt-get "${options[@]}" update
    (cd "$apt" && apt-get "${options[@]}" download bazel-skylib && dpkg --extract bazel-skylib_*.deb skylib)
    rm -rf "$apt/lists" "$apt/cache"
  fi
  copy_writable "$apt/skylib/usr/share/bazel/tools/skylib" "$modules/bazel_skylib"
}

copy_writable() {
  cp -R "$1" "$2"
  chmod -R u+w "$2"
}
