#!/usr/bin/env bash
# Fails when the committed contract is not the one that the sources declare.
set -euo pipefail

committed={{committed}}
built={{built}}
label={{label}}

# Git may have checked the file out with CRLF line ends.
if diff --strip-trailing-cr --brief "./$committed" "./$built" > /dev/null; then
  exit 0
fi

echo "$committed is out of date."
./{{routec}} contract diff "./$committed" "./$built" || true
echo "Review the changes, then run: bazel run $label.update"
exit 1
