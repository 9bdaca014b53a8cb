#!/usr/bin/env bash
# Runs the Android library on this machine's JVM.
#   translate-lines.sh MODEL < lines > lines
#   translate-lines.sh MODEL --time < lines      prints the library's and the runtime's time as JSON
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

(($#)) || fail "Usage: $0 MODEL.tflite [--time] < lines"
fetch_tools
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
compile "$classes" "$RUNTIME:$ANDROID" "$DEMO/translator/src/main/java" "$DEMO/jvm/src"
android_java -cp "$classes:$RUNTIME:$ANDROID" org.kerasnmt.TranslateLines "$@"
