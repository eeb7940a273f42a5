#!/bin/sh
# Runs at session start when the binary is not on PATH, and says so the first time.
cat >/dev/null
folder=${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/foreword}
[ -e "$folder/told-missing" ] && exit 0
mkdir -p "$folder" 2>/dev/null && touch "$folder/told-missing" 2>/dev/null
echo '{"systemMessage": "The foreword plugin does nothing until the foreword binary is on PATH. In a clone of its repository, run: cargo install --locked --path crates/foreword"}'
