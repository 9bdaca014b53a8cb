#!/usr/bin/env bash
# Tests the library, its packed file and the page with a .tflite model, in Node.js and Chromium.
# KERASNMT_BROWSER=firefox uses Firefox. With PYTHON set, the packed library is compared with
# Python, and `kerasnmt serve` is tested too.
# Installs the npm packages and, on Debian, Chromium if it is missing.
set -euo pipefail

if [[ $# -ne 1 || ! -f $1 ]]; then
  echo "Usage: $0 MODEL.tflite" >&2
  exit 2
fi
KERASNMT_MODEL=$(realpath "$1")
export KERASNMT_MODEL
cd "$(dirname "$0")"

installed=$(command -v chromium-headless-shell chromium chromium-browser google-chrome || true)
if [[ -z ${KERASNMT_BROWSER:-}${CHROMIUM:-}$installed ]]; then
  if ! command -v apt-get >/dev/null || [[ $EUID -ne 0 ]]; then
    echo "Install Chromium, or set CHROMIUM to the path of Chromium or Chrome." >&2
    exit 2
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 chromium-headless-shell
fi

npm ci --no-audit --no-fund --prefer-offline
node --test --test-concurrency=1 --test-reporter=spec tests/*.test.mjs
