package org.kerasnmt;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;

/** Joins the translations of a text's segments, and all that lies between them. */
final class Assembly {
  private static final Comparator<int[]> BY_START =
      new Comparator<int[]>() {
        @Override
        public int compare(int[] one, int[] other) {
          return one[0] != other[0] ? one[0] - other[0] : one[1] - other[1];
        }
      };

  final StringBuilder text = new StringBuilder();
  final List<String> restored = new ArrayList<>();
  final List<int[]> missing = new ArrayList<>();
  final List<String> missingWords = new ArrayList<>();
  final List<String> added = new ArrayList<>();
  final List<Alignment> alignments = new ArrayList<>();
  final List<Engine.Hypothesis> hypotheses = new ArrayList<>();
  final Info info;
  private final float minConfidence;
  private final BitSet unsure = new BitSet();
  private Line line;
  private int done; // of the line's tokens
  private String previous; // the translation of its last segment

  Assembly(Info info, float minConfidence) {
    this.info = info;
    this.minConfidence = minConfidence;
  }

  void startLine(Line next) {
    text.append(line == null ? "" : "\n").append(next.indent);
    line = next;
    done = 0;
    previous = "";
  }

  void endLine() {
    text.append(line.text.substring(done == 0 ? 0 : line.tokens.get(done - 1).end));
    text.append(line.trailing);
  }

  void add(Retries.Call call) {
    Segment segment = call.segment;
    Engine.Hypothesis best = call.best;
    StringBuilder finished = new StringBuilder();
    int[][] places = new int[best == null ? 0 : best.text.length()][];
    for (Written one : finish(call)) {
      int start = finished.append(one.before).length();
      if (best != null && one.origin != Written.NOWHERE && !one.isOneOf(" ")) {
        places[one.origin] = new int[] {start, start + one.text.length()};
      }
      finished.append(one.text).append(one.after);
    }
    int begin = done;
    skipTo(segment.start);
    text.append(Restorer.between(line, line.tokens.subList(begin, done), previous, "" + finished));
    if (best != null) {
      hypotheses.add(best);
      if (best.targetEnds != null) {
        alignments.add(new Alignment(segment, best, places, text.length()));
        alignments.get(alignments.size() - 1).markUnsure(info.doubtfulPiece, unsure);
      }
    }
    previous = finished.toString();
    text.append(previous);
    skipTo(segment.end);
  }

  /** The start and end of each word that has a piece of which the model is unsure. */
  List<int[]> doubtful() {
    List<int[]> words = new ArrayList<>();
    for (Matcher word = info.rules.word.matcher(text); !unsure.isEmpty() && word.find(); ) {
      if (!unsure.get(word.start(), word.end()).isEmpty()) {
        words.add(new int[] {word.start(), word.end()});
      }
    }
    return words;
  }

  /** The segment's translation. What it lacks is noted on the way. */
  private List<Written> finish(Retries.Call call) {
    Segment segment = call.segment;
    Engine.Hypothesis best = call.best;
    if (best == null) {
      return segment.remembered != null ? whole(segment.remembered) : Restorer.copied(segment);
    }
    if (best.confidence != null && best.confidence < minConfidence) {
      return whole(line.text.substring(segment.start, segment.end));
    }
    List<int[]> lost = Coverage.ranges(segment, call.coverage.missing);
    if (Restorer.isCopy(segment, best.text)) {
      return Restorer.copied(segment);
    }
    Restorer restorer = new Restorer(segment, best.text);
    for (Token span : restorer.dropped) {
      restored.add(span.text);
    }
    if (restorer.written.isEmpty()) {
      return untranslated(segment);
    }
    for (Token mark : Carrier.carry(segment, best, restorer.written)) {
      lost.add(new int[] {mark.start, mark.end});
    }
    Collections.sort(lost, BY_START);
    addMissing(lost);
    added.addAll(call.coverage.added);
    restorer.matchFirstCapital();
    return restorer.written;
  }

  private List<Written> untranslated(Segment segment) {
    BitSet words = new BitSet();
    for (int at = 0; at < segment.chars.size(); at++) {
      words.set(at, Text.startsAlphanumeric(segment.chars.get(at)));
    }
    addMissing(Coverage.ranges(segment, words));
    StringBuilder copy = new StringBuilder();
    for (Written one : Restorer.copied(segment)) {
      copy.append(one.text);
    }
    return whole(copy.toString());
  }

  private static List<Written> whole(String text) {
    return Collections.singletonList(new Written(text, Written.NOWHERE, null));
  }

  private void addMissing(List<int[]> ranges) {
    for (int[] range : ranges) {
      missing.add(new int[] {line.origins[range[0]], line.origins[range[1]]});
      missingWords.add(line.text.substring(range[0], range[1]));
    }
  }

  private void skipTo(int offset) {
    while (done < line.tokens.size() && line.tokens.get(done).start < offset) {
      done++;
    }
  }
}
