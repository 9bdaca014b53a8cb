package org.kerasnmt;

import java.io.IOException;
import org.json.JSONException;
import org.json.JSONObject;

/** What a model says about itself, through its {@code info} signature. */
public final class Info {
  static final String NOT_OURS = "it is a .tflite file, but not a translator made by kerasnmt.";
  private static final int FORMAT_VERSION = 3;

  /** The code of the source language, as it was given in training. */
  public final String source;

  /** The code of the target language. */
  public final String target;

  /** The confidence below which to warn a user; null if the model gives no confidence. */
  public final Float doubtfulSentence;

  /** The most translations that {@link Translator#nBest} gives; 0 if the model offers no choice. */
  public final int nBest;

  /** The description, licence, credits and scores. */
  public final Card card;

  final float doubtfulPiece;
  final int maxSourceBytes;
  final int comfortableBytes;
  final boolean splitSentences;
  final boolean targetSpaces;
  final boolean lowerCapitals;
  final boolean posteriorLinks;
  final Rules rules;
  final Glossary glossary;
  final JSONObject memory; // translations, by their source
  final String placeholders; // empty if the model protects no spans

  private Info(JSONObject json) throws JSONException {
    source = json.getString("source");
    target = json.getString("target");
    doubtfulSentence =
        json.isNull("doubtful_sentence") ? null : (float) json.getDouble("doubtful_sentence");
    doubtfulPiece = (float) json.optDouble("doubtful_piece", 0);
    nBest = json.optInt("n_best");
    card = new Card(Json.object(json, "card"));
    maxSourceBytes = json.getInt("max_source_bytes");
    comfortableBytes = json.getInt("comfortable_bytes");
    splitSentences = json.getBoolean("split_sentences");
    targetSpaces = json.getBoolean("target_spaces");
    lowerCapitals = json.getBoolean("lower_capitals");
    posteriorLinks = json.optBoolean("posterior_links");
    rules = new Rules(json);
    glossary = new Glossary(Json.object(json, "glossary"));
    memory = Json.object(json, "memory");
    placeholders = json.getString("placeholders");
  }

  static Info parse(String text) throws IOException {
    try {
      JSONObject json = new JSONObject(text);
      if (!"kerasnmt".equals(json.optString("format"))) {
        throw new IOException(NOT_OURS);
      }
      int version = json.getInt("format_version");
      if (version > FORMAT_VERSION) {
        throw new IOException(
            "it has format version "
                + version
                + ", and this app reads up to "
                + FORMAT_VERSION
                + ". Update the app.");
      }
      return new Info(json);
    } catch (JSONException e) {
      throw new IOException(NOT_OURS, e);
    }
  }
}
