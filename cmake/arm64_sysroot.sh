#!/usr/bin/env bash
# Unpacks Debian's arm64 packages, with all that they depend on, into a folder. The host's packages stay as they are.
# Usage: arm64_sysroot.sh FOLDER PACKAGE...
set -euo pipefail
sysroot=$(realpath -m "$1")
shift
[[ $(cat "$sysroot/.packages" 2>/dev/null) != "$*" ]] || exit 0

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/archives/partial" "$sysroot"
touch "$state/status"
apt_for_arm() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" "$@"
}
echo "Fetching the arm64 builds of $*" >&2
apt_for_arm update
apt_for_arm install --download-only --no-install-recommends "$@"
for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$sysroot"; done

# An absolute link would lead to the host's files.
find "$sysroot" -type l -lname '/*' | while read -r link; do
  ln -sfn "$(realpath -ms --relative-to="$(dirname "$link")" "$sysroot$(readlink "$link")")" "$link"
done
echo "$*" >"$sysroot/.packages"
