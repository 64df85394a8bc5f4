#!/usr/bin/env bash
# Packs what check.sh needs on a machine that has a GPU and PyTorch, but no network and no build tools.
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 BUILD_FOLDER BUNDLE.tar.gz" >&2
  exit 2
fi
build=$1 archive=$2
source=$(realpath "$(dirname "$0")/../..")
most_mib=60

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
bundle=$staging/tidegate-gpu
mkdir -p "$bundle"/{bin,lib/tidegate,bench}

programs=(tools/tidegate tests/gpu_tests bench/gpu/gru_kernels_without_onednn bench/attention_kernels
  bench/train_steps)
for file in "${programs[@]}" lib/tidegate/libtidegate_cuda.so; do
  if [[ ! -f $build/$file ]]; then
    echo "$build/$file does not exist. Use ./run build on a machine with nvcc." >&2
    exit 1
  fi
done
for program in "${programs[@]}"; do install -s "$build/$program" "$bundle/bin"; done
install -s "$build/lib/tidegate/libtidegate_cuda.so" "$bundle/lib/tidegate"
[[ ! -f $build/bench/libcudnn_peer.so ]] || install -s "$build/bench/libcudnn_peer.so" "$bundle/bin"

# The C library stays the other machine's own. The C++ runtime comes along, since that machine's may be older.
for program in "${programs[@]}"; do ldd "$build/$program"; done |
  awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread)\.so/ { print $3 }' | sort -u |
  xargs -d '\n' install -s -t "$bundle/lib"

cp "$source"/bench/*.py "$bundle/bench"
cp "$source"/bench/gpu/check.sh "$source"/datasets/demo/*.csv "$bundle"
git -C "$source" describe --always --dirty >"$bundle/version" 2>/dev/null || echo unknown >"$bundle/version"

mib=$(du -sm "$bundle" | cut -f1)
if ((mib >= most_mib)); then
  echo "The bundle would take $mib MiB unpacked, and must stay under $most_mib. Use a Release build." >&2
  exit 1
fi
tar -C "$staging" -czf "$archive" tidegate-gpu
echo "$archive ($mib MiB unpacked). On the GPU machine: tar xf $(basename "$archive") && tidegate-gpu/check.sh"
