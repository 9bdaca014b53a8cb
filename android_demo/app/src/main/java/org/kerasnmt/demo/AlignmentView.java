package org.kerasnmt.demo;

import android.content.Context;
import android.graphics.Color;
import android.icu.text.BreakIterator;
import android.text.NoCopySpan;
import android.text.Spannable;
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
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.kerasnmt.Translation;

/**
 * Shows a translation whose doubtful words are underlined, and whose words, when touched, light the
 * source words that they came from. It also marks the source words that are missing from it.
 */
final class AlignmentView implements TargetPane.Listener {
  private final EditText source;
  private final TargetPane target;
  private final TextView caption;
  private final int color;
  private final int missingColor;
  private Translation translation; // null unless it is that of the source's present text
  private boolean edited;
  private int[] linked; // the range whose words are links; null if there are none

  AlignmentView(EditText source, TextView target, TextView caption) {
    this.source = source;
    this.target = new TargetPane(target, this);
    this.caption = caption;
    color = source.getContext().getColor(R.color.lit);
    missingColor = source.getContext().getColor(R.color.missing);
    target.setMovementMethod(LinkMovementMethod.getInstance());
    target.setHighlightColor(Color.TRANSPARENT);
  }

  /** Shows the translation of the source field's present text, or nothing if given null. */
  void show(Translation translation) {
    clear();
    remove(target.text, Word.class);
    linked = null;
    this.translation = translation;
    // Later parts of a long text must not pull the pane away from its reader.
    target.setText(translation == null ? "" : translation.text, edited);
    edited = false;
  }

  /** Marks the missing words of the source field's present text, or none if given null. */
  void markMissing(Translation translation) {
    remove(source.getText(), Missing.class);
    if (translation != null) {
      for (int[] word : translation.missing) {
        source.getText().setSpan(new Missing(), word[0], word[1], Spannable.SPAN_EXCLUSIVE_EXCLUSIVE);
      }
    }
  }

  /** Call when the source is edited: the old alignment's offsets no longer hold. */
  void invalidate() {
    clear();
    translation = null;
    edited = true;
  }

  /**
   * Makes links of the words in sight. Unlike touch positions, links can also be reached by screen
   * readers and keyboards, but thousands of them would slow every edit.
   */
  @Override
  public void inSight(int start, int end) {
    if (translation == null || Arrays.equals(linked, new int[] {start, end})) {
      return;
    }
    remove(target.text, Word.class);
    linked = new int[] {start, end};
    BitSet doubtful = new BitSet();
    for (int[] range : translation.doubtful) {
      doubtful.set(range[0], range[1]);
    }
    for (int[] word : words(target.text, start, end)) {
      Word link = new Word(word[0], word[1], !doubtful.get(word[0], word[1]).isEmpty());
      target.text.setSpan(link, word[0], word[1], Spannable.SPAN_EXCLUSIVE_EXCLUSIVE);
    }
  }

  private void clear() {
    remove(source.getText(), Light.class);
    remove(target.text, Light.class);
    caption.setVisibility(View.GONE);
  }

  private static void remove(Spannable text, Class<?> kind) {
    for (Object span : text.getSpans(0, text.length(), kind)) {
      text.removeSpan(span);
    }
  }

  private void select(int start, int end) {
    clear();
    BitSet attended = translation.sourceOf(start, end);
    StringBuilder origins = new StringBuilder();
    int last = 0;
    for (int[] word : words(source.getText(), 0, source.length())) {
      if (!attended.get(word[0], word[1]).isEmpty()) {
        // Words that touch in the source, as Chinese ones do, are quoted with no space.
        origins.append(origins.length() > 0 && word[0] > last ? " " : "");
        origins.append(light(source.getText(), word[0], word[1]));
        last = word[1];
      }
    }
    if (!attended.isEmpty() && (source.canScrollVertically(1) || source.canScrollVertically(-1))) {
      source.setSelection(attended.nextSetBit(0)); // the field keeps its caret in sight
    }
    String word = light(target.text, start, end);
    Context context = caption.getContext();
    caption.setText(
        origins.length() == 0
            ? context.getString(R.string.no_origin, word)
            : context.getString(R.string.origin, word, origins));
    caption.setVisibility(View.VISIBLE);
  }

  private String light(Spannable text, int start, int end) {
    text.setSpan(new Light(), start, end, Spannable.SPAN_EXCLUSIVE_EXCLUSIVE);
    return TextUtils.substring(text, start, end);
  }

  /** The start and end of each word and punctuation mark. ICU finds Chinese words too. */
  private static List<int[]> words(CharSequence text, int from, int to) {
    BreakIterator breaks = BreakIterator.getWordInstance();
    breaks.setText(TextUtils.substring(text, from, to));
    List<int[]> words = new ArrayList<>();
    for (int start = 0, end; (end = breaks.next()) != BreakIterator.DONE; start = end) {
      if (!Character.isWhitespace(text.charAt(from + start))) {
        words.add(new int[] {from + start, from + end});
      }
    }
    return words;
  }

  private final class Word extends ClickableSpan {
    private final int start;
    private final int end;
    private final boolean doubtful;

    Word(int start, int end, boolean doubtful) {
      this.start = start;
      this.end = end;
      this.doubtful = doubtful;
    }

    @Override
    public void onClick(View view) {
      if (translation != null) {
        select(start, end);
      }
    }

    @Override
    public void updateDrawState(TextPaint paint) {
      paint.setUnderlineText(doubtful); // and no link colour
    }
  }

  /** Unlike a BackgroundColorSpan, this is not saved or copied along with the text. */
  final class Light extends CharacterStyle implements UpdateAppearance, NoCopySpan {
    @Override
    public void updateDrawState(TextPaint paint) {
      paint.bgColor = color;
    }
  }

  final class Missing extends CharacterStyle implements UpdateAppearance, NoCopySpan {
    @Override
    public void updateDrawState(TextPaint paint) {
      paint.bgColor = missingColor;
    }
  }
}
