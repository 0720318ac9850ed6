#!/usr/bin/env bash
# Runs a routec command on the bundle that Bazel built.
set -euo pipefail

runfiles=$(cd "${RUNFILES_DIR:-$0.runfiles}/_main" && pwd)
routec=$runfiles/{{routec}}
dist=$(dirname "$(realpath "$runfiles"/{{graph}})")
node={{node}}
if [[ -n $node ]]; then
  PATH=$runfiles/$(dirname "$node"):$PATH
fi

# Relative paths in the arguments start where the user stands.
cd "${BUILD_WORKING_DIRECTORY:-.}"

command=${1:-}
shift || true
case $command in
  call | inspect) exec "$routec" "$command" --out "$dist" "$@" ;;
  types) exec "$routec" types "$BUILD_WORKSPACE_DIRECTORY"/{{project}} "$@" ;;
esac

cat >&2 << 'USAGE'
Usage: bazel run BUNDLE -- COMMAND

  call SERVER/TOOL [JSON]   call a built tool
  inspect [--json]          show the routes, targets and capability states
  types                     write routec-env.d.ts into the project, for editors
USAGE
exit 2
