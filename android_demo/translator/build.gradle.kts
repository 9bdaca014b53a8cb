plugins {
    id("com.android.library")
}

android {
    namespace = "org.kerasnmt"
    compileSdk = 36

    defaultConfig {
        minSdk = 24
    }

    compileOptions {
        sourceCompatibility = JavaVersion.VERSION_11
        targetCompatibility = JavaVersion.VERSION_11
    }
}

val litertVersion: String by project

dependencies {
    implementation("com.google.ai.edge.litert:litert:$litertVersion")
}
