package org.kerasnmt.demo;

import android.content.Context;
import android.graphics.Color;
import android.icu.text.BreakIterator;
import android.text.NoCopySpan;
import android.text.Spannable;
import android.text.SpannableString;
import android.text.TextPaint;
import android.text.TextUtils;
import android.text.method.LinkMovementMethod;
import android.text.style.CharacterStyle;
import android.text.style.ClickableSpan;
import android.text.style.UpdateAppearance;
import android.view.View;
import android.widget.EditText;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.kerasnmt.Translation;

/** Shows a translation whose words, when touched, light the source words that they came from. */
final class AlignmentView {
  private final EditText source;
  private final TextView target;
  private final TextView caption;
  private final int color;
  private Translation translation;

  AlignmentView(EditText source, TextView target, TextView caption) {
    this.source = source;
    this.target = target;
    this.caption = caption;
    color = source.getContext().getColor(R.color.lit);
    target.setMovementMethod(LinkMovementMethod.getInstance());
    target.setHighlightColor(Color.TRANSPARENT);
    show(null);
  }

  /** Shows the translation of the source field's present text, or nothing if given null. */
  void show(Translation translation) {
    SpannableString text = new SpannableString(translation == null ? "" : translation.text);
    for (int[] word : words(text.toString())) {
      // Links, unlike touch positions, can also be reached by screen readers and keyboards.
      text.setSpan(
          new Word(word[0], word[1]), word[0], word[1], Spannable.SPAN_EXCLUSIVE_EXCLUSIVE);
    }
    target.setText(text, TextView.BufferType.SPANNABLE);
    clear();
    this.translation = translation;
  }

  /** Call when the source is edited: the old alignment's offsets no longer hold. */
  void invalidate() {
    clear();
    translation = null;
  }

  private void clear() {
    for (TextView view : new TextView[] {source, target}) {
      Spannable text = (Spannable) view.getText();
      for (Light light : text.getSpans(0, text.length(), Light.class)) {
        text.removeSpan(light);
      }
    }
    caption.setVisibility(View.GONE);
  }

  private void select(int start, int end) {
    clear();
    BitSet attended = translation.sourceOf(start, end);
    List<CharSequence> origins = new ArrayList<>();
    for (int[] word : words(source.getText().toString())) {
      if (!attended.get(word[0], word[1]).isEmpty()) {
        origins.add(light(source, word[0], word[1]));
      }
    }
    String word = light(target, start, end);
    Context context = caption.getContext();
    caption.setText(
        origins.isEmpty()
            ? context.getString(R.string.no_origin, word)
            : context.getString(R.string.origin, word, TextUtils.join(" ", origins)));
    caption.setVisibility(View.VISIBLE);
  }

  private String light(TextView view, int start, int end) {
    Spannable text = (Spannable) view.getText();
    text.setSpan(new Light(), start, end, Spannable.SPAN_EXCLUSIVE_EXCLUSIVE);
    return TextUtils.substring(text, start, end);
  }

  /** The start and end of each word and punctuation mark. ICU finds Chinese words too. */
  private static List<int[]> words(String text) {
    BreakIterator breaks = BreakIterator.getWordInstance();
    breaks.setText(text);
    List<int[]> words = new ArrayList<>();
    for (int start = 0, end; (end = breaks.next()) != BreakIterator.DONE; start = end) {
      if (!Character.isWhitespace(text.charAt(start))) {
        words.add(new int[] {start, end});
      }
    }
    return words;
  }

  private final class Word extends ClickableSpan {
    private final int start;
    private final int end;

    Word(int start, int end) {
      this.start = start;
      this.end = end;
    }

    @Override
    public void onClick(View view) {
      if (translation != null) {
        select(start, end);
      }
    }

    @Override
    public void updateDrawState(TextPaint paint) {} // no underline or link colour
  }

  /** Unlike a BackgroundColorSpan, this is not saved or copied along with the text. */
  final class Light extends CharacterStyle implements UpdateAppearance, NoCopySpan {
    @Override
    public void updateDrawState(TextPaint paint) {
      paint.bgColor = color;
    }
  }
}
