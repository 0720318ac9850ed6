#!/usr/bin/env bash
# Runs one route test with node:test, in its project's directory, as `routec test` does.
set -euo pipefail

runfiles=$PWD
node={{node}}
if [[ -n $node ]]; then
  node=$runfiles/$node
  PATH=$(dirname "$node"):$PATH
elif ! node=$(command -v node); then
  echo "This test needs Node 20 or later on PATH, or one named by --@routec//rules:node." >&2
  exit 1
fi

flags=(--enable-source-maps --test --test-reporter=spec --test-reporter-destination=stdout)
if [[ -n ${XML_OUTPUT_FILE:-} ]]; then
  flags+=(--test-reporter=junit "--test-reporter-destination=$XML_OUTPUT_FILE")
fi
if [[ -n ${TESTBRIDGE_TEST_ONLY:-} ]]; then
  flags+=("--test-name-pattern=$TESTBRIDGE_TEST_ONLY")
fi

export ROUTEC_TEST_PROJECT=$runfiles/{{project}} TMPDIR=${TEST_TMPDIR:-/tmp}
test=$(realpath "$runfiles"/{{built}}/tests/*.mjs)
cd "$ROUTEC_TEST_PROJECT"
exec "$node" "${flags[@]}" "$@" "$test"
