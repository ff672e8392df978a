#!/usr/bin/env bash
# usage: scripts/unpack_data.sh FOLDER
# Unpacks FOLDER's corpus/, vocab/ and openai/ into one flat folder, and prints its path for STRICTLY_DATA_DIR.
source "$(dirname "$0")/dependencies.sh"

[[ $# -eq 1 && -d $1/corpus && -d $1/vocab && -d $1/openai ]] ||
  fail "name the folder that holds corpus/, vocab/ and openai/"
mkdir -p "$deps/data"
for file in "$1"/{corpus,vocab,openai}/*; do
  target=$deps/data/$(basename "$file" .xz)
  [[ $target -nt $file ]] && continue
  xz --decompress --stdout --force "$file" >"$target.unfinished" # --force passes plain files through
  mv "$target.unfinished" "$target"
done
echo "$deps/data"
