#!/usr/bin/env bash
# Runs each fuzzer in turn, and stops at the first finding. Usage: run.sh BUILD_FOLDER SECONDS [TARGET...]
set -euo pipefail
here=$(dirname "$0") build=$1 seconds=$2
fuzzer=$build/tests/fuzz/fuzzer
shift 2
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <("$fuzzer")

for target in "${targets[@]}"; do
  echo "Fuzzing $target for $seconds s"
  mkdir -p "$build/corpus/$target"
  cat "$here/dictionaries/"{numbers,"$target"} >"$build/$target.dict"
  ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=32 UBSAN_OPTIONS=print_stacktrace=1 \
    "$fuzzer" "$target" "$build/corpus/$target" -dict="$build/$target.dict" -max_total_time="$seconds" \
    -max_len=12000 -len_control=20 -timeout=30 -malloc_limit_mb=256 -rss_limit_mb=2048 -entropic_scale_per_exec_time=1 \
    -artifact_prefix="$build/$target-" -print_final_stats=1
done
