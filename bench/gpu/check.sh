#!/usr/bin/env bash
# Runs from a bundle: every check and benchmark that needs a GPU, into one results file.
# usage: check.sh [RESULTS_FILE]
set -uo pipefail

results=$(realpath "${1:-gpu-results.txt}") && : >"$results" || exit 2
cd "$(dirname "$0")" || exit 2
python=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cuBLAS and cuDNN are too large to bring along. PyTorch's wheels have both.
wheels=$("$python" -c '
import glob, nvidia
print(*(folder for root in nvidia.__path__ for folder in glob.glob(root + "/*/lib")), sep=":")' 2>/dev/null)
export LD_LIBRARY_PATH=$PWD/lib${wheels:+:$wheels}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export PATH=$PATH:/usr/local/cuda/bin PYTHONUNBUFFERED=1 PYTHONDONTWRITEBYTECODE=1

summary=() status=0

# stage NAME SECONDS COMMAND...: a stage that fails does not stop the others.
stage() {
  local name=$1 limit=$2 start=$SECONDS verdict
  shift 2
  echo "$name" >&2
  printf '\n==== %s ====\n$ %s\n' "$name" "$*" >>"$results"
  timeout --kill-after=2 "$limit" "$@" >>"$results" 2>&1
  case $? in
    0) verdict=passed ;;
    124 | 137) verdict="TIMED OUT" ;;
    127) verdict="NOT INSTALLED" ;;
    *) verdict=FAILED ;;
  esac
  [[ $verdict == passed ]] || status=1
  summary+=("$(printf '%-28s%-15s%4d s' "$name" "$verdict" $((SECONDS - start)))")
}

shapes=(--shape "256,96,256,256")
for width in 16 32 64 96 112 128 160 192; do shapes+=(--shape "64,72,64,$width"); done
sanitize=(compute-sanitizer --error-exitcode 1 --print-limit 20)
on_gpu=(--seconds 0.1 '--benchmark_filter=/(cuda|cuDNN)')

echo "tidegate $(cat version), $(date -u +%FT%TZ)" >>"$results"
# The limits add up to under 10 minutes.
stage "card" 10 nvidia-smi
stage "comparisons with float64" 70 bin/gpu_tests '[gpu]'
stage "fit on the GPU" 30 bin/tidegate fit seattle-weather.csv --target temp_max --horizon 7 --epochs 3 \
  --device cuda --out "$scratch/run"
stage "GRU against cuDNN" 120 bin/gru_kernels_without_onednn "${on_gpu[@]}" "${shapes[@]}"
stage "cuDNN was timed" 1 grep -q '^Geometric mean of the speed-ups over cuDNN' "$results"
stage "multi-head attention" 20 bin/attention_kernels "${on_gpu[@]}"
stage "additive attention" 15 bin/attention_kernels additive "${on_gpu[@]}"
stage "W1-W4 against PyTorch" 100 "$python" bench/gpu_versus_pytorch.py --program bin/train_steps
stage "memcheck" 80 "${sanitize[@]}" --tool memcheck bin/gpu_tests '[sanitizer]'
stage "racecheck" 130 "${sanitize[@]}" --tool racecheck bin/gpu_tests '[sanitizer]'

printf '%s\n' "" "==== summary ====" "${summary[@]}" | tee -a "$results"
echo "The results are in $results"
exit $status
