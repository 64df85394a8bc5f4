#!/usr/bin/env bash
# Runs browser_test.js over sample reports in a headless browser.
set -euo pipefail
chromium=$1 write_pages=$2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "$0")/browser_test.js" "$work"
cd "$work"
"$write_pages"
echo '<!doctype html><meta charset="utf-8"><body><script src="browser_test.js"></script>' >index.html

# A report allows no script, so the checks reach into it from a page that frames it. Root cannot use the sandbox,
# and the resolver rule keeps the browser's own services off the network.
HOME=$work "$chromium" --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --user-data-dir="$work/profile" \
  --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files \
  --dump-dom "file://$work/index.html" >result 2>log || true
if ! grep -E '^PASSED [1-9][0-9]* checks$' result; then
  grep -v dbus log || true
  cat result
  exit 1
fi
