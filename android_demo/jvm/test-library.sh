#!/usr/bin/env bash
# Runs the library's tests, or some of them, without building an APK:
#   test-library.sh MODEL.tflite [TextTest...]
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

(($#)) || fail "Usage: $0 MODEL.tflite [TEST_CLASS...]"
model=$1
shift
tests=("${@/#/org.kerasnmt.}")
(($#)) || mapfile -t tests < <(tests_of org.kerasnmt)
fetch_tools
path=$(library_classes)
path=$path:$(test_path)
compile "$BUILD/library-tests" "$path" "$DEMO"/jvm/test/org/kerasnmt/*.java
need libicu-dev:/usr/include/unicode/uregex.h
gcc "$DEMO/jvm/icu-matches.c" -licui18n -licuuc -o "$BUILD/library-tests/icu-matches"
android_java -cp "$BUILD/library-tests:$path" -Dmodel="$model" \
  -Dicu="$BUILD/library-tests/icu-matches" -Dunchecked="$DEMO/../tests/fixtures/v1/model.tflite" \
  -Dvectors="$DEMO/../tests/vectors/host.json" -Djava.util.logging.config.file=/dev/null \
  org.junit.runner.JUnitCore "${tests[@]}"
