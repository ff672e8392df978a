#!/usr/bin/env bash
source "$(dirname "$0")/dependencies.sh"

usage="usage: $0 [--model MODEL] [TEXT]

Fills a struct from TEXT with a small model that runs in-process. Installs what is missing under .deps/.
MODEL is a Hugging Face repository (OWNER/NAME, or OWNER/NAME:Q8_0 to choose among its GGUF files),
a GGUF file or a folder of safetensors."

model=()
while [[ ${1:-} == -* ]]; do
  case $1 in
    --model) [[ $# -ge 2 ]] || fail "--model needs a name or a path"; model=("$2"); shift 2 ;;
    --model=*) model=("${1#*=}"); shift ;;
    -h | --help) echo "$usage"; exit ;;
    --) shift; break ;;
    *) fail "unknown option $1"$'\n'"$usage" ;;
  esac
done
[[ $# -le 1 ]] || fail "put the text in quotes"$'\n'"$usage"

install_libraries
model_file=$(set -e; get_model ${model[@]+"${model[@]}"})
say "Building examples/extract.cpp"
configure examples
cmake --build "$builds/examples" --target example_extract >&2
exec "$builds/examples/examples/extract" "$model_file" "$@"
