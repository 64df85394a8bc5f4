#!/usr/bin/env bash
# Full disks, closed pipes and kills, met as a user would. Usage: write_faults_test.sh TIDEGATE FAILING_DISK
set -Eeuo pipefail
tidegate=$1 failing_disk=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO ${fault:-}" >&2; cat "$scratch/errors" >&2' ERR
head -n 60 "$(dirname "$0")/../../datasets/demo/seattle-weather.csv" | cut -d, -f1,3 >"$scratch/data.csv"
cd "$scratch"
exec >output
export ASAN_OPTIONS=verify_asan_link_order=0

task=(data.csv --target temp_max --threads 1 --device cpu)
fit=("$tidegate" fit "${task[@]}" --model naive --horizon 3)
echo 'hidden: [2, 3]' >space.yaml
search=("$tidegate" search "${task[@]}" --model mlp --lookback 4 --epochs 1 --space space.yaml --particles 2
  --iterations 0 --workers 1)

run() {
  status=0
  { "$@" || status=$?; } 2>errors
}
on_failing_disk() { run env LD_PRELOAD="$failing_disk" "$@"; }
fails_with() {
  run "${@:3}"
  [[ $status == "$1" ]] && grep -qF -- "$2" errors
}
with_size_limit() { (ulimit -f "$1" && exec "${@:2}"); }
# What a reader finds in a run folder, but for timings.
contents() {
  grep -shv 'seconds\|step_ms' "$1"/{config.yaml,metrics.json,forecast.csv,trials.jsonl,search.json,mine.txt} || true
  grep -so 'Steps forecast.\{30\}' "$1/report.html" || true
  cksum <"$1/model.safetensors"
}
is_tidy() { [[ -z $(find "$1" -mindepth 1 \( -name '.*' -o ! -type f \)) ]]; }
restore() { rm -rf run && cp -a old run; }

# Spoils each step of a command that replaces the run `old` by the one in $2, in the ways of $1.
spoil_each_step() {
  local old new now step
  old=$(contents old) new=$(contents "$2")
  for kind in $1; do
    for ((step = 1; ; ++step)); do
      fault=$kind=$step
      restore
      on_failing_disk "$fault" "${@:3}" --out run --force
      grep -q spoiled errors || break
      now=$(contents run)
      case $kind,$status in
        KILL_AT,137) [[ $now == "$old" || $now == "$new" ]] ;;
        FAIL_AT,0) [[ $now == "$new" ]] ;;
        FAIL_AT,[12]) [[ $now == "$old" ]] && grep -q 'No space left on device' errors ;;
        *) false ;;
      esac || false
    done
    [[ $step -gt 20 && $(contents run) == "$new" ]] && is_tidy run || false
  done
}

mkdir old fitted searched
echo "not a run's" | tee {old,fitted,searched}/mine.txt
run "${search[@]}" --horizon 2 --out old
run "${search[@]}" --horizon 3 --out searched
run "${fit[@]}" --out fitted
spoil_each_step "KILL_AT FAIL_AT" fitted "${fit[@]}"
spoil_each_step KILL_AT searched "${search[@]}" --horizon 3

# A run that was killed among its links is replaced like any other, as is one on a disk without links.
for fault in KILL_AT=25 NO_LINKS=1; do
  restore
  on_failing_disk "$fault" "${fit[@]}" --out run --force
  [[ $fault == NO_LINKS=1 ]] || { test -L run/config.yaml && run "${fit[@]}" --out run --force; }
  [[ $(contents run) == "$(contents fitted)" ]] && is_tidy run || false
done
fault=

restore
fails_with 1 'Cannot write run: File too large' with_size_limit 4 "${fit[@]}" --out run --force
diff -r old run
chmod 600 run/model.safetensors
run "${fit[@]}" --out run --force
[[ $(stat -c %a run/model.safetensors) == 600 ]]

# Single files.
commands=("predict old data.csv --out" "backtest old data.csv --out")
if "$tidegate" export old --onnx model.onnx 2>errors; then commands+=("export old --onnx"); fi
for command in "${commands[@]}"; do
  read -ra words <<<"$command"
  for fault in {KILL,FAIL}_AT={1,2,3}; do
    echo earlier >result
    on_failing_disk "$fault" "$tidegate" "${words[@]}" result
    [[ $status != 0 && $(<result) == earlier ]]
  done
  fails_with 1 'Cannot write /dev/full: No space left' "$tidegate" "${words[@]}" /dev/full
  fails_with 2 'cannot be written' "$tidegate" "${words[@]}" /proc/result
  fails_with 2 'finished run' "$tidegate" "${words[@]}" old/forecast.csv
done
"$tidegate" predict old data.csv --out /dev/stdout >>result
[[ $(<result) == earlier$'\n'$(<old/forecast.csv) ]]

# Not even root can write these, and no training starts.
ln -s absent/folder dangling
mkdir -p odd/report.html
for out in /proc/run data.csv/run dangling odd "$(printf %0300d 0)"; do
  for command in fit search; do
    fails_with 2 --out "$tidegate" $command "${task[@]}" --horizon 2 --out "$out" --force
    [[ $(wc -l <errors) == 1 ]]
  done
done
fails_with 2 'cannot be written' "$tidegate" compare "${task[@]}" --horizon 2 --out /proc/table.csv

# Descriptor 4 is full, and 5 is a pipe whose reader has gone.
mkfifo pipe
exec 4>/dev/full 3<>pipe 5>pipe 3<&-
for broken in 4 5; do
  for command in --help settings "inspect data.csv" "predict old data.csv" "backtest old data.csv"; do
    read -ra words <<<"$command"
    fails_with 1 'Cannot write to standard output' "$tidegate" "${words[@]}" >&$broken
  done
  fails_with 1 'Cannot write to standard output' "${fit[@]}" --out "unseen$broken" >&$broken
  "${fit[@]}" --out "unlogged$broken" 2>&$broken
  cmp "unseen$broken/model.safetensors" "unlogged$broken/model.safetensors"
  "$tidegate" predict absent data.csv 2>&$broken || [[ $? == 2 ]]
done
exec 4>&- 5>&-

# The data comes through a pipe, which holds one fit back until another has taken its folder.
"$tidegate" fit pipe --target temp_max --horizon 5 --model naive --out taken 2>late &
exec 3>pipe
cp -r old taken
cat data.csv >&3
exec 3>&-
wait $!
diff -r old taken
grep -q 'horizon: 5' taken-2/config.yaml
