# shellcheck shell=bash
# Sourced by the scripts that work without the Android SDK, on Debian for x86-64.
# What it fetches and builds stays in android_demo/build/.

DEMO=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$DEMO/build
# The last release on Maven Central; later ones are named LiteRT.
TFLITE=${TFLITE:-2.16.1}
# A change to the recipe starts a new folder.
TOOLS=$BUILD/tools-$TFLITE-$(cat "$DEMO"/jvm/{pom.xml,bionic.c,toolchain.sh} | cksum | cut -d' ' -f1)
RUNTIME=$TOOLS/tensorflow-lite/classes.jar:$TOOLS/tensorflow-lite-api/classes.jar
ANDROID=$TOOLS/jars/android-all.jar
FRAMEWORK=/usr/share/android-framework-res/framework-res.apk
LITERT=$(sed -n 's/.*litert:litert:\(.*\)".*/\1/p' "$DEMO/translator/build.gradle.kts")
# These JVMs end too soon for the optimising compiler or a parallel collector to repay its work.
SHORT_LIVED=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

fail() {
  echo "$*" >&2
  exit 2
}

# need PACKAGE:COMMAND_OR_FILE...
need() {
  local pair missing=() root=()
  for pair in "$@"; do
    [[ -e ${pair#*:} ]] || command -v "${pair#*:}" >/dev/null || missing+=("${pair%%:*}")
  done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || fail "Install these first (Debian's names): ${missing[*]}"
  ((EUID == 0)) || root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${root[@]}" apt-get update -qq >&2
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

maven() {
  MAVEN_OPTS="${SHORT_LIVED[*]} ${MAVEN_OPTS:-}" mvn --batch-mode --quiet \
    --file "${POM:-$DEMO/jvm/pom.xml}" -Druntime.version="$TFLITE" "$@" >&2
}

# What the sources compile against. This part works on any system.
fetch_jars() {
  need default-jdk-headless:javac maven:mvn unzip:unzip
  [[ -e $TOOLS/ready ]] && return
  echo "Fetching the runtime and Android's classes (200 MB, once)" >&2
  rm -rf "$BUILD/tools-$TFLITE"-*
  maven dependency:copy-dependencies -Dmdep.stripVersion -DoutputDirectory="$TOOLS/jars"
  unzip -q "$TOOLS/jars/tensorflow-lite.aar" -d "$TOOLS/tensorflow-lite"
  unzip -q "$TOOLS/jars/tensorflow-lite-api.aar" -d "$TOOLS/tensorflow-lite-api"
  touch "$TOOLS/ready"
}

fetch_tools() {
  [[ $(uname -sm) == "Linux x86_64" ]] && command -v apt-get >/dev/null ||
    fail "Without the Android SDK, this needs Debian for x86-64. Set ANDROID_HOME to build with the SDK."
  need gcc:gcc libc6-dev:/usr/include/stdio.h
  fetch_jars
  [[ -e $TOOLS/native/liblog.so ]] || build_bionic
}

# Prints the class path of the tests, fetching JUnit and Robolectric the first time.
test_path() {
  if [[ ! -e $TOOLS/tests/ready ]]; then
    maven -Ptests dependency:copy-dependencies -DoutputDirectory="$TOOLS/tests" \
      -DexcludeTypes=aar -DexcludeArtifactIds=android-all,dalvik-dx || return
    touch "$TOOLS/tests/ready"
  fi
  echo "$RUNTIME:$(find "$TOOLS/tests" -name '*.jar' ! -name 'android-all-*' -printf '%p:')$ANDROID"
}

# tests_of PACKAGE
tests_of() {
  find "$DEMO/jvm/test/${1//.//}" -maxdepth 1 -name '*Test.java' -printf "$1.%f\n" |
    sed 's/\.java$//' | sort
}

# Makes a libc.so that has each symbol the runtime imports: from bionic.c, or else a jump to glibc.
build_bionic() {
  local name symbol native=$TOOLS/native
  mkdir -p "$native"
  cp "$TOOLS/tensorflow-lite/jni/x86_64/libtensorflowlite_jni.so" "$native"
  for symbol in $(nm -Du "$native/libtensorflowlite_jni.so" | grep -oE '\w+@LIBC(_O)?$'); do
    name=${symbol%@*}
    grep -q "android_${name}[[( ]" "$DEMO/jvm/bionic.c" ||
      echo "asm(\".text; .globl android_$name; android_$name: jmp $name@PLT\");"
    echo "asm(\".symver android_$name, $symbol\");"
  done | cat "$DEMO/jvm/bionic.c" - >"$native/imports.c"
  echo 'LIBC {}; LIBC_O {};' >"$native/versions"
  gcc -O2 -shared -fPIC "$native/imports.c" -Wl,--version-script="$native/versions",-z,defs -lm \
    -o "$native/libc.so"
  for name in m dl log; do ln -sf libc.so "$native/lib$name.so"; done
}

# compile OUT CLASS_PATH SOURCE_FOLDER_OR_FILE...
compile() {
  local out=$1 path=$2
  shift 2
  rm -rf "$out"
  mkdir -p "$out"
  # Java 8 is the newest that dx reads.
  find "$@" -name '*.java' -exec \
    javac "${SHORT_LIVED[@]/#/-J}" -encoding UTF-8 --release 8 -proc:none -nowarn \
    -cp "$path" -d "$out" {} +
}

# Prints the folder of some sources' classes, and compiles them only if they have changed:
#   compiled CLASS_PATH SOURCE_FOLDER...
compiled() {
  local path=$1 out
  shift
  out=$TOOLS/classes-$({ echo "$path" && find "$@" -name '*.java' -exec cat {} +; } | cksum | tr ' ' -)
  if [[ ! -d $out ]]; then
    compile "$out.$$" "$path" "$@" >&2 || return
    mv "$out.$$" "$out"
  fi
  echo "$out"
}

library_classes() {
  compiled "$RUNTIME:$ANDROID" "${1:-$DEMO}/translator/src/main/java"
}

# Runs a JVM in which the Android runtime can load.
android_java() {
  LD_LIBRARY_PATH=$TOOLS/native java "${SHORT_LIVED[@]}" -Dfile.encoding=UTF-8 "$@"
}
