#!/usr/bin/env bash
# tests/godot/run.sh PROJECT project | jolt SUITE... | godot_physics SUITE... | editor | export | glibc
# One of the tests that CMakeLists.txt declares. GODOT and RUBBLE_BUILD are set.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
project=$1
what=$2
shift 2
# Keeps the user's own editor settings out of it.
export XDG_CONFIG_HOME=$project-home/config XDG_DATA_HOME=$project-home/data XDG_CACHE_HOME=$project-home/cache

# Godot reports what is left over, rigid bodies and skeletons included, only as it exits.
run_suites() {
  local log
  log=$("$@" 2>&1) || { echo "$log" && return 1; }
  echo "$log"
  ! grep -qE 'leaked|still in use' <<<"$log"
}

case $what in
  project)
    rm -rf "$project" "$project-home"
    "$root/scripts/godot-project" "$project" "$root"/{tests/godot,bench/godot,tests/fixtures/v1,docs/engines}
    ;;
  jolt | godot_physics)
    GODOT_EDITOR_CUSTOM_FEATURES=$what run_suites "$GODOT" --headless --path "$project" --fixed-fps 60 \
      --script tests/run.gd -- "$@"
    ;;
  editor)
    RUBBLE=$RUBBLE_BUILD/rubble "$GODOT" --headless --editor --path "$project" --script tests/run.gd -- editor
    ;;
  export) "$root/tests/godot/export.sh" "$project" ;;
  glibc) "$root/scripts/internal/check-glibc" "$RUBBLE_BUILD"/godot/addons/rubble/bin/*.so ;;
  *) exit 2 ;;
esac
