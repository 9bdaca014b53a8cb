#!/usr/bin/env bash
# Builds the library as an AAR with a POM, into a Maven repository on this computer:
#   publish.sh [FOLDER]      the default, ~/.m2/repository, is Gradle's mavenLocal()
# It needs a JDK and Maven, but no Android SDK.
set -euo pipefail
source "$(dirname "$0")/jvm/toolchain.sh"

(($# <= 1)) && [[ ${1:-} != -* ]] || fail "Usage: $0 [FOLDER]"
repository=${1:-$HOME/.m2/repository}
version=$(sed -n 's/^VERSION = "\(.*\)"/\1/p' "$DEMO/../kerasnmt/version.py")
min_sdk=$(sed -n 's/^ *minSdk = //p' "$DEMO/translator/build.gradle.kts")
name=translator-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/aar" "$work/out"

fetch_jars
classes=$(library_classes)
jar cfM "$work/aar/classes.jar" -C "$classes" .
touch "$work/aar/R.txt"
cat >"$work/aar/AndroidManifest.xml" <<END
<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.kerasnmt">
    <uses-sdk android:minSdkVersion="$min_sdk" />
</manifest>
END
jar cfM "$work/out/$name.aar" -C "$work/aar" .
jar cfM "$work/out/$name-sources.jar" -C "$DEMO/translator/src/main/java" .

cat >"$work/out/$name.pom" <<END
<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.kerasnmt</groupId>
  <artifactId>translator</artifactId>
  <version>$version</version>
  <packaging>aar</packaging>
  <name>kerasnmt for Android</name>
  <description>Offline translation with a kerasnmt .tflite file</description>
  <dependencies>
    <dependency>
      <groupId>com.google.ai.edge.litert</groupId>
      <artifactId>litert</artifactId>
      <version>$LITERT</version>
      <type>aar</type>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
END

folder=$repository/org/kerasnmt/translator/$version
mkdir -p "$folder"
cp "$work"/out/* "$folder"
echo "Built $folder/$name.aar. An app depends on org.kerasnmt:translator:$version"
