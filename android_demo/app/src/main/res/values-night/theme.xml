<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="page">#FF131416</color>
    <color name="panel">#FF25292F</color>
    <color name="accent">#FFA8C7FA</color>
    <color name="lit">#FF6B5300</color>
    <color name="missing">#FF8C1D18</color>
    <color name="problem">#FFF2B8B5</color>

    <style name="BaseTheme" parent="android:Theme.Material.NoActionBar" />
</resources>
