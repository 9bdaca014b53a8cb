#!/usr/bin/env bash
# Builds a signed debug APK of the demo around some models:  build.sh MODEL.tflite... OUT.apk
#   ANDROID_HOME  the Android SDK; with none, or if set but empty, Debian's tools build the APK
#   ABI           the one processor type to build for (default arm64-v8a; x86_64 for an emulator)
#   PYTHON        with the SDK, the Python that tries the model on the bundled version of LiteRT
set -euo pipefail
source "$(dirname "$0")/jvm/toolchain.sh"

(($# >= 2)) && [[ ${!#} != *.tflite ]] || fail "Usage: $0 MODEL.tflite... OUT.apk"
models=("${@:1:$#-1}") out=${!#} abi=${ABI:-arm64-v8a}
for model in "${models[@]}"; do
  [[ -f $model ]] || fail "$model is not a file. Make one with: kerasnmt export RUN --format tflite --out FILE"
done
[[ $abi =~ ^(arm64-v8a|armeabi-v7a|x86_64)$ ]] || fail "ABI must be arm64-v8a, armeabi-v7a or x86_64."

find_sdk() {
  local folder
  if [[ -n ${ANDROID_HOME+set} ]]; then
    echo "$ANDROID_HOME"
    return
  fi
  for folder in "${ANDROID_SDK_ROOT:-}" ~/Android/Sdk ~/Library/Android/sdk; do
    if [[ -d $folder/platforms ]]; then
      echo "$folder"
      return
    fi
  done
}

# The app names a model's languages from its file's name, such as en-fr.tflite.
copy_models() {
  local model copy
  mkdir -p "$1"
  for model in "${models[@]}"; do
    copy=$1/$(basename "$model" .tflite).tflite
    [[ ! -e $copy ]] || fail "Two models are named $(basename "$copy"). Rename one."
    install -m 644 "$model" "$copy"
  done
}

build_with_sdk() {
  local python=${PYTHON:-python3} wheel=$BUILD/litert-$LITERT model
  [[ -d $wheel ]] || "$python" -m pip install -q --no-deps --target "$wheel" "ai-edge-litert==$LITERT"
  for model in "${models[@]}"; do
    PYTHONPATH=$wheel:$DEMO/.. "$python" -m kerasnmt translate "$model" a >/dev/null ||
      fail "LiteRT $LITERT, which the APK would hold, cannot run $model."
  done

  rm -rf "$BUILD/assets"
  copy_models "$BUILD/assets"
  ANDROID_HOME=$sdk "$DEMO/gradlew" --project-dir "$DEMO" -Pabi="$abi" -Pmodels="$BUILD/assets" \
    :app:assembleDebug
  apk=$DEMO/app/build/outputs/apk/debug/app-debug.apk
  "$python" "$DEMO/page_alignment.py" "$apk"
}

# Reads a setting, such as minSdk, from the Gradle file, so that the two builds cannot differ.
setting() {
  sed -n "s/^ *$1 = \"\{0,1\}\([^\"]*\).*/\1/p" "$DEMO/app/build.gradle.kts"
}

build_with_debian() {
  local app=$DEMO/app/src/main work=$BUILD/apk key=~/.android/debug.keystore trial model library
  fetch_tools
  need aapt:aapt2 "android-framework-res:$FRAMEWORK" zipalign:zipalign apksigner:apksigner zip:zip
  for model in "${models[@]}"; do
    trial=$(echo a | "$DEMO/jvm/translate-lines.sh" "$model" 2>&1) ||
      fail "$(grep -v '^INFO' <<<"$trial")
TensorFlow Lite $TFLITE, which the APK would hold, cannot run $model."
  done

  rm -rf "$work"
  mkdir -p "$work"/{generated,"lib/$abi"}
  # Gradle's manifest merger would do these two things.
  sed -e '/tools:node="remove"/d' -e "s/<manifest /&package=\"$(setting applicationId)\" /" \
    "$app/AndroidManifest.xml" >"$work/AndroidManifest.xml"
  copy_models "$work/assets"
  aapt2 compile --dir "$app/res" -o "$work/resources.zip"
  aapt2 link "$work/resources.zip" -I "$FRAMEWORK" --manifest "$work/AndroidManifest.xml" \
    --min-sdk-version "$(setting minSdk)" --target-sdk-version "$(setting targetSdk)" \
    --version-code "$(setting versionCode)" --version-name "$(setting versionName)" --debug-mode \
    -A "$work/assets" -0 .tflite -0 .arsc --java "$work/generated" -o "$work/unsigned.apk"

  library=$(library_classes)
  compile "$BUILD/classes" "$library:$RUNTIME:$ANDROID" "$app/java" "$work/generated"
  cp -r "$library/." "$BUILD/classes"
  java "${SHORT_LIVED[@]}" -cp "$TOOLS/jars/dalvik-dx.jar" com.android.dx.command.Main --dex \
    --min-sdk-version="$(setting minSdk)" --output="$work/classes.dex" \
    "$BUILD/classes" "$TOOLS"/tensorflow-lite{,-api}/classes.jar
  cp "$TOOLS/tensorflow-lite/jni/$abi"/*.so "$work/lib/$abi"
  (cd "$work" && zip -qrD unsigned.apk classes.dex lib)

  # Android Studio's debug key, so that either build can be installed over the other.
  mkdir -p "$(dirname "$key")"
  [[ -f $key ]] || keytool -genkeypair -keystore "$key" -storepass android -alias androiddebugkey \
    -keyalg RSA -validity 10950 -dname "CN=Android Debug,O=Android,C=US" 2>/dev/null
  apk=$work/signed.apk
  zipalign 4 "$work/unsigned.apk" "$apk"
  apksigner "${SHORT_LIVED[@]/#-/-J}" sign --ks "$key" --ks-pass pass:android "$apk"
  apksigner "${SHORT_LIVED[@]/#-/-J}" verify "$apk"
}

sdk=$(find_sdk)
if [[ -n $sdk ]]; then build_with_sdk; else build_with_debian; fi
mkdir -p "$(dirname "$out")"
cp "$apk" "$out"
echo "Built $out ($(($(wc -c <"$out") / 1000)) kB, $abi). Install it with: adb install -r $out"
