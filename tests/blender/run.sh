#!/usr/bin/env bash
# tests/blender/run.sh PROFILE install [ZIP] | SUITE [UNITTEST_OPTION...]
# Installs the extension into an empty profile, or runs SUITE_test.py there. BLENDER and RUBBLE name the programs.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export BLENDER_USER_RESOURCES=$1
what=$2
shift 2
blender=("$BLENDER" --offline-mode)

if [[ $what == install ]]; then
  rm -rf "$BLENDER_USER_RESOURCES"
  mkdir -p "$BLENDER_USER_RESOURCES"
  zip=${1:-$BLENDER_USER_RESOURCES/rubble.zip}
  (($#)) || "$here/../../scripts/internal/pack-blender" linux "$RUBBLE" "$zip"
  "${blender[@]}" --command extension validate "$zip"
  "${blender[@]}" --command extension install-file --repo user_default --enable "$zip"
  exit
fi
"${blender[@]}" --background --python-exit-code 1 --python "$here/main.py" -- "${what}_test" "$@"
