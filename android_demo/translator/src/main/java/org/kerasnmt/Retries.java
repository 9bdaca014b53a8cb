package org.kerasnmt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import org.kerasnmt.Translation.Status;

/** Calls the model for a segment, and again in pieces where the first try falls short. */
final class Retries {
  // A model that runs to its limit has lost its place, and seldom does so in half of the sentence.
  private static final int LEAST_WORDS_TO_RETRY = 4;

  /** A segment with its translation. */
  static final class Call {
    final Segment segment;
    final Engine.Hypothesis best; // null if the model is not needed
    final Coverage coverage;

    Call(Segment segment, Engine.Hypothesis best) {
      this.segment = segment;
      this.best = best;
      coverage = best == null ? null : new Coverage(segment, best);
    }

    /** Whether it has the translation of each of the glossary's terms that the model read. */
    boolean holdsTerms() {
      if (segment.terms.isEmpty()) {
        return true;
      }
      Rules rules = segment.line.info.rules;
      return best.status == Status.COMPLETE && Glossary.holdsTerms(best.text, segment.terms, rules);
    }
  }

  private Retries() {}

  static List<Call> translate(Engine engine, Segment segment) {
    // A model that reads a glossary's term, and chooses the same translation, gets its grammar.
    Segment plain = segment.withTermsRead();
    Call own = plain == null ? null : new Call(plain, engine.translate(plain.text()));
    if (own != null && own.holdsTerms()) {
      return Collections.singletonList(own);
    }
    return withRetries(engine, segment);
  }

  /** One call, or those for the segment's pieces if they lose less. */
  private static List<Call> withRetries(Engine engine, Segment segment) {
    Call call = new Call(segment, segment.needsModel() ? engine.translate(segment.text()) : null);
    List<Call> first = Collections.singletonList(call);
    if (loss(first) == 0 || !segment.line.info.splitSentences) {
      return first;
    }
    boolean isMissing = !call.coverage.missing.isEmpty();
    int position = (isMissing ? call.coverage.missing : call.coverage.suspect).nextSetBit(0);
    int at = overflows(call) ? segment.middle() : segment.endNear(position, isMissing);
    if (at == 0) {
      return first;
    }
    List<Call> second = new ArrayList<>();
    for (Segment piece : segment.cut(at)) {
      second.addAll(withRetries(engine, piece));
    }
    return !second.isEmpty() && isBetter(second, call) ? second : first;
  }

  /** Separate clauses may hold every word and make no sense, which lowers their score. */
  private static boolean isBetter(List<Call> second, Call first) {
    boolean isFluent = true;
    for (Call call : second) {
      isFluent &= call.best == null || call.best.score >= first.best.score;
    }
    isFluent |= first.segment.endNear(0, false) > 0;
    return overflows(first) || (isFluent && loss(second) < loss(Collections.singletonList(first)));
  }

  private static boolean overflows(Call call) {
    if (call.best.status != Status.OUTPUT_LIMIT) {
      return call.best.status == Status.SOURCE_TOO_LONG;
    }
    int words = call.segment.spans.size();
    for (Matcher word = call.segment.line.info.rules.word.matcher(call.segment.text());
        word.find(); ) {
      words++;
    }
    return words >= LEAST_WORDS_TO_RETRY;
  }

  private static int loss(List<Call> calls) {
    int loss = 0;
    for (Call call : calls) {
      loss += call.coverage == null ? 0 : call.coverage.suspect.cardinality();
    }
    return loss;
  }
}
