#!/usr/bin/env bash
# Prepares a Bazel that needs no module registry, and prints the path of its launcher.
# Everything lands in the user's cache, so that all clones and consumers share one copy.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
checkout=$(dirname "$(dirname "$here")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/routec/bazel
version=$(< "$checkout/.bazelversion")
conda=$cache/conda-$version
output_root=$cache/output-$version

# A set-up is named after all that goes into it, so clones at different commits never share a stale one.
recipe=$(
  cd "$here"
  {
    echo "$version"
    grep -E 'rules_go|bazel-gazelle' "$checkout/go.mod"
    find . -type f | LC_ALL=C sort | xargs cksum
  } | cksum
)
setup=$cache/setup-${recipe%% *}
modules=$setup/modules

# shellcheck source=install.sh
source "$here/install.sh"
# shellcheck source=modules.sh
source "$here/modules.sh"

write_bazelrc() {
  mkdir "$setup/registry"
  {
    cat "$here/bazelrc"
    echo "common '--registry=file://$setup/registry'"
    echo "common '--downloader_config=$setup/downloader.cfg'"
    echo "common '--disk_cache=$cache/disk'"
    for module in "$modules"/*; do
      echo "common '--override_module=${module##*/}=$module'"
    done
  } > "$setup/bazelrc"
  echo 'block *' > "$setup/downloader.cfg"
}

# The `bazel` of conda-forge runs in batch mode; bazel-real keeps a server.
write_launcher() {
  printf '#!/usr/bin/env bash\nJAVA_HOME=%q exec %q %q %q "$@"\n' \
    "$conda/lib/jvm" "$conda/bin/bazel-real" "--output_user_root=$output_root" "--bazelrc=$setup/bazelrc" \
    > "$setup/bazel.partial"
  chmod +x "$setup/bazel.partial"
  mv "$setup/bazel.partial" "$setup/bazel"
}

if [[ ! -x $setup/bazel ]]; then
  mkdir -p "$cache"
  {
    flock 9
    if [[ ! -x $setup/bazel ]]; then
      echo "Setting up Bazel $version in $cache"
      rm -rf "$setup"
      mkdir -p "$modules"
      install_downloaded_modules &
      install_bazel
      wait $!
      install_other_modules
      write_bazelrc
      write_launcher
    fi
  } 9> "$cache/lock" >&2
fi
echo "$setup/bazel"
