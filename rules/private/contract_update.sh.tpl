#!/usr/bin/env bash
# Rewrites the committed contract.
set -euo pipefail

committed={{committed}}
cat ./{{built}} > "$BUILD_WORKSPACE_DIRECTORY/$committed"
echo "Wrote $committed"
