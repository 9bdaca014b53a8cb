<?xml version="1.0" encoding="utf-8"?>
<!-- An attention matrix. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp"
    android:height="48dp"
    android:viewportWidth="48"
    android:viewportHeight="48">
    <path android:fillColor="#1558B0" android:pathData="M24,1a23,23 0,1 0,0.01 0z" />
    <path android:fillColor="#FFFFFF" android:pathData="M11,11h8v8h-8zM29,20h8v8h-8zM20,29h8v8h-8z" />
    <path android:fillColor="#55FFFFFF" android:pathData="M20,11h8v8h-8zM20,20h8v8h-8zM29,29h8v8h-8z" />
</vector>
