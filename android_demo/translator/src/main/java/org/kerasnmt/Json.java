package org.kerasnmt;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Reads members that older exports lack, as empty. */
final class Json {
  private Json() {}

  static JSONObject object(JSONObject json, String key) throws JSONException {
    return json.isNull(key) ? new JSONObject() : json.getJSONObject(key);
  }

  static List<JSONObject> objects(JSONObject json, String key) throws JSONException {
    JSONArray array = array(json, key);
    List<JSONObject> found = new ArrayList<>();
    for (int at = 0; at < array.length(); at++) {
      found.add(array.getJSONObject(at));
    }
    return found;
  }

  static List<String> strings(JSONObject json, String key) throws JSONException {
    JSONArray array = array(json, key);
    List<String> found = new ArrayList<>();
    for (int at = 0; at < array.length(); at++) {
      found.add(array.getString(at));
    }
    return found;
  }

  private static JSONArray array(JSONObject json, String key) throws JSONException {
    return json.isNull(key) ? new JSONArray() : json.getJSONArray(key);
  }
}
