<?xml version="1.0" encoding="utf-8"?>
<!-- The panes share the room that is left, and never grow with their text. The page itself
     scrolls only if the window is too small even for their least height. -->
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:fillViewport="true"
    android:fitsSystemWindows="true">

    <LinearLayout
        android:layout_width="match_parent"
        android:layout_height="wrap_content"
        android:orientation="vertical"
        android:paddingLeft="16dp"
        android:paddingRight="16dp">

        <LinearLayout style="@style/Halves">
            <LinearLayout style="@style/Half">
                <TextView android:id="@+id/source_label" style="@style/Label" android:labelFor="@+id/source" />

                <EditText
                    android:id="@+id/source"
                    style="@style/Panel"
                    android:background="@drawable/panel"
                    android:hint="@string/source_hint"
                    android:imeOptions="flagNoExtractUi"
                    android:importantForAutofill="no"
                    android:inputType="textMultiLine|textCapSentences"
                    android:scrollbars="vertical" />
            </LinearLayout>

            <Space android:layout_width="16dp" android:layout_height="0dp" />

            <LinearLayout style="@style/Half">
                <TextView android:id="@+id/target_label" style="@style/Label" android:labelFor="@+id/target" />

                <ScrollView
                    android:layout_width="match_parent"
                    android:layout_height="match_parent"
                    android:background="@drawable/panel"
                    android:fillViewport="true"
                    android:nestedScrollingEnabled="true">

                    <TextView
                        android:id="@+id/target"
                        style="@style/Panel"
                        android:layout_height="wrap_content"
                        android:hint="@string/target_hint" />
                </ScrollView>
            </LinearLayout>
        </LinearLayout>

        <ProgressBar
            android:id="@+id/busy"
            style="@android:style/Widget.Material.ProgressBar.Horizontal"
            android:layout_width="match_parent"
            android:layout_height="8dp"
            android:importantForAccessibility="no"
            android:indeterminate="true" />

        <HorizontalScrollView android:layout_width="match_parent" android:layout_height="wrap_content">
            <RadioGroup
                android:id="@+id/candidates"
                android:layout_width="wrap_content"
                android:layout_height="wrap_content"
                android:orientation="horizontal" />
        </HorizontalScrollView>

        <TextView android:id="@+id/problem" style="@style/Note" android:textColor="@color/problem" />

        <TextView android:id="@+id/missing" style="@style/Note" />

        <TextView android:id="@+id/doubts" style="@style/Note" />

        <TextView android:id="@+id/origin" style="@style/Note" />

        <TextView android:id="@+id/timing" style="@style/Status" />

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/copy" style="@style/Action" android:text="@string/copy" />
            <Button android:id="@+id/share" style="@style/Action" android:text="@string/share" />
            <Button android:id="@+id/replace" style="@style/Action" android:text="@string/replace" />
            <Button android:id="@+id/swap" style="@style/Action" android:text="@string/swap" />
        </LinearLayout>

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/languages" style="@style/Action" android:text="@string/languages" />
            <Button android:id="@+id/open" style="@style/Action" android:text="@string/open_model" />
            <Button android:id="@+id/credits" style="@style/Action" android:text="@string/credits" />
        </LinearLayout>
    </LinearLayout>
</ScrollView>
