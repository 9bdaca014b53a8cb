package org.kerasnmt;

import java.util.Collections;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/** What the maker of a model says of it. Each field is empty if the maker left it out. */
public final class Card {
  public final String description;
  public final String license;

  /**
   * Whom to credit for the training data. A licence such as CC BY requires an app to show these.
   */
  public final List<String> credits;

  /** The maker's measurements, by name. */
  public final JSONObject scores;

  Card(JSONObject json) throws JSONException {
    description = json.isNull("description") ? "" : json.getString("description");
    license = json.isNull("license") ? "" : json.getString("license");
    credits = Collections.unmodifiableList(Json.strings(json, "credits"));
    scores = Json.object(json, "scores");
  }
}
