#!/usr/bin/env bash
# tests/godot/export.sh PROJECT
# Exports a copy of the tests' project in three ways, and plays what comes of it. The release template is
# $GODOT_TEMPLATE, or else the editor's own program, which runs an exported game too.
# For another processor, set GODOT_ARCH (such as arm64) and GODOT_EMULATOR (such as qemu-aarch64).
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -Rp "$1" "$work/project"
cd "$work"
arch=${GODOT_ARCH:-$(uname -m | sed s/aarch64/arm64/)}

fail() {
  echo "FAILED: $1" >&2
  cat log >&2
  exit 1
}

# export_game MAIN_SCENE FILTER ARCH
# A release template takes no script or scene on its command line.
export_game() {
  sed -i "s,^run/main_scene=.*,run/main_scene=\"$1\"," project/project.godot
  cat >project/export_presets.cfg <<END
[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="$2"
export_files=PackedStringArray("$1")
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="$(realpath "${GODOT_TEMPLATE:-$GODOT}")"
binary_format/architecture="$3"
END
  rm -rf game
  mkdir game
  "$GODOT" --headless --path project --export-release Game "$work/game/game" >log 2>&1
}

play() {
  timeout 280 ${GODOT_EMULATOR:+"$GODOT_EMULATOR"} "$work/game/game" --headless --fixed-fps 60 -- "$@" >log 2>&1 ||
    fail "the game failed"
  ! grep -qE 'ERROR|leaked|still in use' log || fail "the game logged an error"
  cat log
}

# One second of silence, which Godot imports as it does any sound.
mkdir project/sounds
{
  printf 'RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0'
  head -c 8000 /dev/zero | tr '\0' '\200'
} >project/sounds/default_break_1.wav

export_game res://tests/export_all.tscn all_resources "$arch" || fail "the export of everything failed"
play play:grouped_window bundle:share_an_image effects:bullet demo:street

export_game res://tests/export_selected.tscn scenes "$arch" || fail "the export of one scene failed"
play

# The template suits only one processor, so the library is taken away by keeping it for the editor.
sed -i "/^linux.$arch/s/^linux.$arch/linux.$arch.editor/" project/addons/rubble/rubble.gdextension
! export_game res://tests/export_selected.tscn scenes "$arch" || fail "an export with no library succeeded"
grep -q 'The add-on has no library for this Linux export' log || fail "an export with no library does not say so"
