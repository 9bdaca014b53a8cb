#!/usr/bin/env bash
# Builds the APK around a model, inspects it, and runs the library's and the screen's tests against
# the runtime that it holds. Then uses the packed library from Kotlin:  check.sh MODEL.tflite
# Any export will do. Screenshots are left in android_demo/build/screenshots/.
set -euo pipefail
source "$(dirname "$0")/jvm/toolchain.sh"

(($# == 1)) || fail "Usage: $0 MODEL.tflite"
model=$(realpath "$1") work=$BUILD/check apk=$BUILD/check/demo.apk
rm -rf "$work"
mkdir -p "$work/models"

# The model under test opens first. Release 1's file has no checksum, and an int32 for each byte of
# its info, so other languages can be written into it.
cp "$model" "$work/models/en-fr.tflite"
for name in en-zh zh-en; do
  FROM=${name%-*} TO=${name#*-} perl -0777 -pe 'sub wide { $_[0] =~ s/./$&\0\0\0/gr }
    $old = wide(q("source": "de", "target": "en"));
    s/\Q$old/wide(qq("source": "$ENV{FROM}", "target": "$ENV{TO}"))/e or die' \
    "$DEMO/../tests/fixtures/v1/model.tflite" >"$work/models/$name.tflite"
done
ANDROID_HOME='' ABI=arm64-v8a "$DEMO/build.sh" "$work"/models/* "$apk"

unzip -v "$apk" >"$work/entries"
for entry in ' classes.dex' ' Stored .* assets/en-fr.tflite' ' Stored .* resources.arsc' \
  ' lib/arm64-v8a/libtensorflowlite_jni.so'; do
  grep -q "$entry$" "$work/entries" || fail "The APK has no entry like:$entry"
done
zipalign -c 4 "$apk"
[[ $(aapt dump permissions "$apk") != *uses-permission* ]] || fail "The APK asks for a permission."

head -c 4096 "$model" >"$work/cut.tflite"
if ANDROID_HOME='' "$DEMO/build.sh" "$work/cut.tflite" "$work/cut.apk" 2>"$work/refusal" ||
  ! grep -q 'cut short' "$work/refusal"; then
  fail "The build did not refuse a model that is cut short."
fi

maven animal-sniffer:check
# Robolectric has a class loader of its own, and a native library loads into only one.
"$DEMO/jvm/test-library.sh" "$model"
"$DEMO/jvm/test-screen.sh" "$model" "$apk"
"$DEMO/jvm/test-package.sh"
