#!/usr/bin/env bash
# usage: benchmarks/evaluate.sh FOLDER [--model MODEL] [OPTION...]
# Runs the evaluation with a real model. FOLDER holds corpus/, or is what scripts/unpack_data.sh made of it.
# MODEL is as for scripts/extract.sh. --help lists the other options.
source "$(dirname "$0")/../scripts/dependencies.sh"

[[ $# -gt 0 ]] || fail "name the folder of corpora"
data=$1
shift
script=$root/benchmarks/evaluation/evaluation.py
[[ " $data $* " != *" --help "* ]] || exec python3 -B "$script" --help
[[ -d $data/corpus ]] && data=$("$root/scripts/unpack_data.sh" "$data")
model=HuggingFaceTB/SmolLM2-135M-Instruct
if [[ ${1:-} == --model && $# -ge 2 ]]; then
  model=$2
  shift 2
fi

install_libraries
model_file=$(set -e; get_model "$model")
python_packages checks
configure benchmarks
cmake --build "$builds/benchmarks" --target benchmark_evaluation >&2
PATH=$deps/libraries/bin:$PATH # for llama-server
exec "$python" -B "$script" "$data" --model "$model_file" \
  --program "$builds/benchmarks/benchmarks/benchmark_evaluation" "$@"
