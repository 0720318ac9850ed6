# shellcheck shell=bash disable=SC2154
# Bazel itself, from conda-forge. Part of setup.sh.

install_bazel() {
  [[ -e $output_root/installed ]] && return
  if [[ ! -x $conda/bin/bazel-real ]]; then
    command -v micromamba > /dev/null || {
      echo "The offline Bazel comes from conda-forge: install micromamba first."
      exit 1
    }
    micromamba create --yes --quiet --prefix "$conda" --channel conda-forge "bazel=$version" patchelf
  fi

  # Any command makes Bazel unpack its helper programs.
  (cd / && JAVA_HOME=$conda/lib/jvm "$conda/bin/bazel-real" --output_user_root="$output_root" \
    --ignore_all_rc_files --batch version > /dev/null 2>&1)
  local name
  for name in daemonize linux-sandbox process-wrapper; do
    link_to_conda "$output_root"/install/*/"$name"
  done
  touch "$output_root/installed"
}

# Once unpacked, a helper no longer finds conda's libraries. Bazel takes a changed time stamp
# for corruption, so the old one is put back.
link_to_conda() {
  local stamp
  stamp=$(stat --format=%y "$1")
  "$conda/bin/patchelf" --force-rpath --set-rpath "$conda/lib" "$1"
  touch --date="$stamp" "$1"
}
