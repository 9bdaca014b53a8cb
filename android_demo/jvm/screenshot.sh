#!/usr/bin/env bash
# Draws the app, with the samples, into android_demo/screenshot.png.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

samples=("$DEMO"/../export/web/sample/*.tflite)
ANDROID_HOME='' "$DEMO/build.sh" "${samples[@]}" "$BUILD/samples.apk"
"$DEMO/jvm/test-screen.sh" "${samples[0]}" "$BUILD/samples.apk" Screenshot
cp "$BUILD/screenshots/readme.png" "$DEMO/screenshot.png"
