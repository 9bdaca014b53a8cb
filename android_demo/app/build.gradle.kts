plugins {
    id("com.android.application")
}

android {
    namespace = "org.kerasnmt.demo"
    compileSdk = 36

    defaultConfig {
        applicationId = "org.kerasnmt.demo"
        minSdk = 24
        targetSdk = 36
        versionCode = 1
        versionName = "1.0"
        providers.gradleProperty("abi").orNull?.let { ndk.abiFilters.add(it) }
    }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_11
        targetCompatibility = JavaVersion.VERSION_11
    }

    // build.sh gives a folder of its own, and so leaves src/main/assets as it is.
    providers.gradleProperty("models").orNull?.let {
        val folders = sourceSets.getByName("main").assets.directories
        folders.clear()
        folders.add(it)
    }

    // Only an asset that is stored uncompressed can be mapped.
    androidResources {
        noCompress += "tflite"
    }
}

dependencies {
    implementation(project(":translator"))
}
