<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:fitsSystemWindows="true">

    <LinearLayout
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:orientation="vertical"
        android:padding="16dp">

        <TextView android:id="@+id/source_label" style="@style/Label" android:labelFor="@+id/source" />

        <EditText
            android:id="@+id/source"
            style="@style/Panel"
            android:hint="@string/source_hint"
            android:imeOptions="flagNoExtractUi"
            android:importantForAutofill="no"
            android:inputType="textMultiLine|textCapSentences" />

        <TextView android:id="@+id/target_label" style="@style/Label" android:labelFor="@+id/target" />

        <TextView android:id="@+id/target" style="@style/Panel" android:hint="@string/target_hint" />

        <TextView
            android:id="@+id/problem"
            style="@style/Label"
            android:accessibilityLiveRegion="polite"
            android:textColor="@color/problem"
            android:visibility="gone" />

        <TextView android:id="@+id/timing" style="@style/Label" />

        <TextView
            android:id="@+id/origin"
            style="@style/Label"
            android:accessibilityLiveRegion="polite"
            android:visibility="gone" />

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/copy" style="@style/Action" android:text="@string/copy" />
            <Button android:id="@+id/share" style="@style/Action" android:text="@string/share" />
            <Button android:id="@+id/replace" style="@style/Action" android:text="@string/replace" />
        </LinearLayout>

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/open" style="@style/Action" android:text="@string/open_model" />
            <Button android:id="@+id/bundled" style="@style/Action" android:text="@string/bundled_model" />
        </LinearLayout>
    </LinearLayout>
</ScrollView>
