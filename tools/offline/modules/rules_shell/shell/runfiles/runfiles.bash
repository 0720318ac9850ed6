# shellcheck shell=bash
# Stand-in: finds runfiles in a directory, never through a manifest.

: "${RUNFILES_DIR:=$0.runfiles}"
export RUNFILES_DIR

rlocation() {
  if [[ $1 == /* ]]; then
    echo "$1"
  else
    echo "$RUNFILES_DIR/$1"
  fi
}

runfiles_export_envvars() {
  export RUNFILES_DIR
}
