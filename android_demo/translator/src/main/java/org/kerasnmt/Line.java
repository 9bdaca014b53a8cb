package org.kerasnmt;

import android.icu.text.BreakIterator;
import android.icu.util.ULocale;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of the user's text in normal form: NFC, with ASCII white space collapsed and trimmed. */
final class Line {
  // NUL pads the model's tensors, and U+2581 is how SentencePiece writes a space.
  private static final String SPACES = " \t\013\f\r\0\u2581";
  // ICU ends a sentence after "J.", "z. B." and the "3." of "3. Mai".
  private static final Pattern INITIAL = Pattern.compile("(?:^|[ (.])(?!I)[\\p{Lu}\\p{Ll}]\\. ?$");
  private static final Pattern ORDINAL = Pattern.compile("(?:^|[ (])[0-9]{1,2}\\. $");
  private static final List<String> STOP_AFTER_ORDINAL =
      Arrays.asList("cs", "da", "de", "et", "fi", "hr", "hu", "nb", "no", "pl", "sk", "sl", "tr");

  private final StringBuilder text = new StringBuilder();
  private int[] origins; // for each char of text, and for its end, an offset in the user's text

  Line(String whole, int start, int end) {
    origins = new int[end - start + 1];
    for (int from = start, to; from < end; from = to + 1) {
      to = from;
      while (to < end && SPACES.indexOf(whole.charAt(to)) < 0) {
        to++;
      }
      if (to > from) {
        addWord(Normalizer.normalize(whole.substring(from, to), Normalizer.Form.NFC), from, to);
      }
    }
  }

  /** Where NFC changes a word's length, the offsets inside that word are approximate. */
  private void addWord(String word, int from, int to) {
    if (text.length() > 0) {
      text.append(' ');
    }
    int at = text.length();
    text.append(word);
    if (text.length() >= origins.length) {
      origins = Arrays.copyOf(origins, 2 * text.length());
    }
    for (int i = 0; i < word.length(); i++) {
      origins[at + i] = Math.min(from + i, to - 1);
    }
    origins[text.length()] = to;
  }

  /** Finds the protected spans, then divides the line between sentences but never inside a span. */
  List<Part> sentences(Info info) {
    String line = text.toString();
    BitSet starts = info.splitSentences ? sentenceStarts(line, info.source) : new BitSet();
    int[] spanEnds = new int[line.length()];
    if (!info.placeholders.isEmpty()) {
      for (Matcher span = info.spanPattern.matcher(line); span.find(); ) {
        if (span.end() > span.start()) {
          spanEnds[span.start()] = span.end();
        }
      }
    }
    List<Cell> cells = new ArrayList<>();
    List<Integer> cuts = new ArrayList<>();
    for (int at = 0, end; at < line.length(); at = end) {
      if (starts.get(at)) {
        cuts.add(cells.size());
      }
      boolean isSpan = spanEnds[at] > 0;
      end = isSpan ? spanEnds[at] : line.offsetByCodePoints(at, 1);
      cells.add(new Cell(line.substring(at, end), isSpan, origins[at], origins[end]));
    }
    return new Part(cells, false, info).divide(cuts, false);
  }

  private static BitSet sentenceStarts(String line, String code) {
    String language = code.toLowerCase(Locale.ROOT).split("[^a-z]", 2)[0];
    // The keyword adds the language's list of abbreviations.
    BreakIterator breaks =
        BreakIterator.getSentenceInstance(new ULocale(language + "@ss=standard"));
    breaks.setText(line);
    BitSet starts = new BitSet();
    for (int at = breaks.next(); at > 0 && at < line.length(); at = breaks.next()) {
      String before = line.substring(Math.max(0, at - 6), at);
      boolean ordinal = STOP_AFTER_ORDINAL.contains(language) && ORDINAL.matcher(before).find();
      starts.set(at, !ordinal && !INITIAL.matcher(before).find());
    }
    return starts;
  }
}
