#!/usr/bin/env bash
# Runs `tidegate search` as a user would. Usage: command_test.sh TIDEGATE [MPIRUN]; with MPIRUN, it tests that.
set -euo pipefail
tidegate=$1 mpirun=${2:-}
data=$(realpath "$(dirname "$0")/../../datasets/demo/seattle-weather.csv")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO" >&2; cat errors >&2' ERR
cd "$scratch"
exec >output

head -n 700 "$data" >data.csv
sed '100s/,[0-9.]*,/,77.7,/' data.csv >other.csv
printf 'hidden: {low: 4, high: 12}\nlearning_rate: {low: 1e-3, high: 1e-1, log: true}\n' >space.yaml
task=(--target temp_max --horizon 2 --lookback 8 --epochs 5 --batch-size 16
  --set hidden=4 --device cpu --space space.yaml --particles 5 --iterations 7)

search() { "$tidegate" search "${file:-data.csv}" "${task[@]}" "$@" 2>errors; }
same_run() { for file in trials.jsonl config.yaml model.safetensors; do cmp "$1/$file" "$2/$file" >&2 || return; done; }
refused() {
  local words=$1 status=0
  shift
  "$@" || status=$?
  [[ $status == 2 ]] && grep -qF -- "$words" errors
}

search --workers 1 --out one
[[ $(wc -l <one/trials.jsonl) == 40 ]]

if [[ -n $mpirun ]]; then
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  launch() { "$mpirun" --oversubscribe --mca btl self,vader --mca pml ob1 "$@" 2>errors </dev/null; }
  launch -n 3 "$tidegate" search data.csv "${task[@]}" --workers 1 --out ranks
  grep -qF 'on 3 workers' errors
  same_run one ranks
  refused "Rank 1 reads other data" launch -n 1 "$tidegate" search data.csv "${task[@]}" --out mixed : \
    -n 1 "$tidegate" search other.csv "${task[@]}"
  refused "--particles" launch -n 2 "$tidegate" search data.csv --target temp_max --horizon 2 --particles 0
  exit
fi

grep -q '^untuned' output
"$tidegate" fit data.csv --config one/config.yaml --out again 2>errors
cmp one/model.safetensors again/model.safetensors
refused "--resume" search --out one
file=other.csv refused "column 2, 'precipitation'" search --out one --resume
refused "'1 day'" search --time-limit "1 day"

# Killed once it has reported its twelfth trial.
mkfifo progress
"$tidegate" search data.csv "${task[@]}" --workers 2 --out killed 2>progress &
exec 3<progress
grep -qF '[12/' <&3
kill -KILL $! || true
wait $! 2>errors || true
printf '{"trial":39,"par' >>killed/trials.jsonl
search --out killed --resume
same_run one killed
