#!/usr/bin/env bash
# Publishes the AAR. A Kotlin program outside the checkout then resolves it with Maven, and must
# translate as Python does. PYTHON names a Python with kerasnmt's dependencies.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"

python=${PYTHON:-python3} repository=$BUILD/repository work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fetch_tools
rm -rf "$repository/org/kerasnmt"
"$DEMO/publish.sh" "$repository"
cp "$DEMO"/jvm/app/* "$work"
cd "$work"
POM=pom.xml maven dependency:copy-dependencies -Dmdep.stripVersion -DoutputDirectory=jars \
  -Dmaven.repo.local="$repository" -Dkerasnmt.version="$(ls "$repository/org/kerasnmt/translator")"
unzip -q jars/translator.aar classes.jar

# The model knows these sentences. On others, two runtimes may round int8 ties differently.
fixtures=$DEMO/../tests/fixtures/v1
awk -F'\t' 'NR % 20 == 1 { print $1 }' "$fixtures/pairs.tsv" >lines
path=classes.jar:jars/kotlin-stdlib.jar:$RUNTIME:$ANDROID
java "${SHORT_LIVED[@]}" -cp 'jars/*' org.jetbrains.kotlin.cli.jvm.K2JVMCompiler \
  -no-stdlib -no-reflect -cp classes.jar:jars/kotlin-stdlib.jar Main.kt -d program
android_java -Djava.util.logging.config.file=/dev/null -cp "program:$path" MainKt \
  "$fixtures/model.tflite" <lines >kotlin.txt
PYTHONPATH=$DEMO/.. "$python" -m kerasnmt translate "$fixtures/model.tflite" <lines >python.txt
[[ -s python.txt ]] && diff python.txt kotlin.txt || fail "The AAR does not translate as Python does."

aligned() { "$python" "$DEMO/page_alignment.py" "$1" 2>&1; }
aligned jars/translator.aar
# The check itself: it passes a library linked for 16 KB, but not one for 4 KB or one that is mislaid.
mkdir -p lib/x86_64
gcc -shared -xc /dev/null -Wl,-z,max-page-size=16384 -o lib/x86_64/libgood.so
zip -q good.apk lib/*/* && zip -q0 mislaid.apk lib/*/*
aligned good.apk >/dev/null
[[ $(aligned mislaid.apk) == *zipalign* && $(aligned "$TOOLS/jars/tensorflow-lite.aar") == *"4 KB"* ]] ||
  fail "page_alignment.py passed a library that needs 4 KB pages."
echo "The AAR translates $(wc -l <lines) lines from Kotlin as Python does."
