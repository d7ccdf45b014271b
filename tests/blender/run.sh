#!/usr/bin/env bash
# tests/blender/run.sh PROFILE install [ZIP] | window | SUITE [UNITTEST_OPTION...]
# Installs the extension into an empty profile, or runs window.py or SUITE_test.py there.
# BLENDER and RUBBLE name the programs.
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
elif [[ $what == window ]]; then
  # A fault in a panel is only printed.
  log=$(env -u WAYLAND_DISPLAY XDG_RUNTIME_DIR="$BLENDER_USER_RESOURCES" xvfb-run --auto-servernum "${blender[@]}" \
    --enable-event-simulate --window-geometry 0 0 800 600 --python "$here/window.py" 2>&1) || true
  echo "$log"
  [[ $log == *"The window's tests passed"* && $log != *Traceback* ]]
else
  "${blender[@]}" --background --python-exit-code 1 --python "$here/main.py" -- "${what}_test" "$@"
fi
