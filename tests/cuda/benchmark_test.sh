#!/usr/bin/env bash
# With the stand-in module beside it, the GRU benchmark gains the GPU's rows, and checks them against float64.
set -euo pipefail
program=$1 stand_in=$2

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$program" "$stand_in" "$folder"
benchmark() { "$folder/gru_kernels" --shape 3,4,5,9 --seconds 0.001 --benchmark_filter='/(cuda|eigen)'; }

table=$(benchmark)
grep -E '^ +cuda ' <<<"$table"
grep -E '^ +cuda-per-step ' <<<"$table"

table=$(TIDEGATE_HARNESS_CARD=faulty benchmark) && exit 1
grep -E '^ +cuda .* WRONG' <<<"$table"

table=$(TIDEGATE_HARNESS_CARD=none benchmark)
[[ $table == *eigen* && $table != *cuda* ]]
