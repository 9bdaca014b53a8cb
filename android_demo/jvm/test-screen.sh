#!/usr/bin/env bash
# Runs the screen's tests, or some of them, on the APK that build.sh last made without the SDK:
#   test-screen.sh MODEL.tflite APK [ScreenTest...]
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

(($# >= 2)) || fail "Usage: $0 MODEL.tflite APK [TEST_CLASS...]"
model=$(realpath "$1") apk=$(realpath "$2") work=$BUILD/screen-tests
shift 2
tests=("${@/#/org.kerasnmt.demo.}")
(($#)) || mapfile -t tests < <(tests_of org.kerasnmt.demo)
rm -rf "$work"

grep -v '^#' "$DEMO/jvm/androidx-hooks.txt" | while read -r package kind name rest; do
  mkdir -p "$work/hooks"
  echo "package androidx.test.$package;
    import android.app.*; import android.content.*; import android.os.*;
    import androidx.test.runner.intent.*; import androidx.test.runner.lifecycle.*;
    public $kind $name $rest" >"$work/hooks/$name.java"
done
path=$BUILD/classes:$(test_path)
compile "$work/classes" "$path" "$DEMO/jvm/test" "$work/hooks"

mkdir -p "$work/classes/com/android/tools" "$BUILD/screenshots"
cat >"$work/classes/com/android/tools/test_config.properties" <<END
android_resource_apk=$apk
android_merged_manifest=$BUILD/apk/AndroidManifest.xml
android_custom_package=org.kerasnmt.demo
END

android_java -cp "$work/classes:$path" -Dmodel="$model" -Dscreenshots="$BUILD/screenshots" \
  -Dvectors="$DEMO/../tests/vectors/host.json" -Djava.util.logging.config.file=/dev/null \
  -Drobolectric.offline=true -Drobolectric.dependency.dir="$TOOLS/tests" \
  --add-opens={java.base/java.io,java.base/jdk.internal.access}=ALL-UNNAMED \
  org.junit.runner.JUnitCore "${tests[@]}"
