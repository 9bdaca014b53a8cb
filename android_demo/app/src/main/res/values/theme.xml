<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="page">#FFFAFAFA</color>
    <color name="panel">#FFE9EEF6</color>
    <color name="accent">#FF1558B0</color>
    <color name="lit">#FFFFE082</color>
    <color name="missing">#FFFFC4C0</color>
    <color name="problem">#FFB3261E</color>

    <style name="BaseTheme" parent="android:Theme.Material.Light.NoActionBar">
        <item name="android:windowLightStatusBar">true</item>
    </style>

    <style name="AppTheme" parent="BaseTheme">
        <item name="android:windowBackground">@color/page</item>
        <item name="android:statusBarColor">@color/page</item>
        <item name="android:colorAccent">@color/accent</item>
    </style>

    <style name="Label">
        <item name="android:layout_width">match_parent</item>
        <item name="android:layout_height">wrap_content</item>
        <item name="android:paddingTop">12dp</item>
        <item name="android:paddingBottom">6dp</item>
        <item name="android:textColor">?android:textColorSecondary</item>
        <item name="android:textSize">14sp</item>
    </style>

    <style name="Status" parent="Label">
        <item name="android:paddingTop">2dp</item>
        <item name="android:paddingBottom">2dp</item>
    </style>

    <style name="Note" parent="Status">
        <item name="android:accessibilityLiveRegion">polite</item>
        <item name="android:visibility">gone</item>
    </style>

    <style name="Halves">
        <item name="android:layout_width">match_parent</item>
        <item name="android:layout_height">220dp</item>
        <item name="android:layout_weight">1</item>
        <item name="android:orientation">vertical</item>
    </style>

    <style name="Half">
        <item name="android:layout_width">match_parent</item>
        <item name="android:layout_height">0dp</item>
        <item name="android:layout_weight">1</item>
        <item name="android:orientation">vertical</item>
    </style>

    <style name="Panel">
        <item name="android:layout_width">match_parent</item>
        <item name="android:layout_height">match_parent</item>
        <item name="android:breakStrategy">simple</item>
        <item name="android:gravity">top|start</item>
        <item name="android:hyphenationFrequency">none</item>
        <item name="android:lineSpacingMultiplier">1.2</item>
        <item name="android:padding">14dp</item>
        <item name="android:textColor">?android:textColorPrimary</item>
        <item name="android:textSize">20sp</item>
    </style>

    <style name="Candidate" parent="android:Widget.Material.CompoundButton.RadioButton">
        <item name="android:minHeight">48dp</item>
        <item name="android:paddingEnd">16dp</item>
        <item name="android:textSize">18sp</item>
    </style>

    <style name="Action" parent="android:Widget.Material.Button.Borderless.Colored">
        <item name="android:layout_width">wrap_content</item>
        <item name="android:layout_height">wrap_content</item>
        <item name="android:minWidth">48dp</item>
        <item name="android:textAllCaps">false</item>
    </style>
</resources>
