#!/usr/bin/env bash
# Runs the Android library on this machine's JVM.
#   translate-lines.sh MODEL < lines > lines
#   translate-lines.sh MODEL --time < lines      prints the library's and the runtime's time as JSON
# To try a model as older apps would run it, set
#   TFLITE   a version of the runtime on Maven Central, such as 2.14.0
#   LIBRARY  a commit or tag, whose library is used in place of the working tree's
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

(($#)) || fail "Usage: $0 MODEL.tflite [--time] < lines"
fetch_tools
sources=$DEMO
if [[ -n ${LIBRARY:-} ]]; then
  sources=$(mktemp -d)
  trap 'rm -rf "$sources"' EXIT
  git -C "$DEMO" archive "$LIBRARY" translator jvm/src | tar -xC "$sources"
fi
path=$(library_classes "$sources"):$RUNTIME:$ANDROID
path=$(compiled "$path" "$sources/jvm/src"):$path
[[ ${2:-} != --time ]] || SHORT_LIVED=()
android_java -cp "$path" org.kerasnmt.TranslateLines "$@"
