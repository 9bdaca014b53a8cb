package org.kerasnmt.demo;

import android.app.AlertDialog;
import android.app.Dialog;
import android.content.Context;
import android.content.DialogInterface;
import android.text.TextUtils;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.kerasnmt.Info;

/** The list of built-in models, and a model's card. */
final class Dialogs {
  interface Listener {
    void useBuiltIn(String name);
  }

  private Dialogs() {}

  static Dialog languages(Context context, List<String> files, String open, Listener listener) {
    String[] labels = new String[files.size()];
    for (int at = 0; at < labels.length; at++) {
      labels[at] = Languages.direction(context, files.get(at));
    }
    DialogInterface.OnClickListener pick =
        new DialogInterface.OnClickListener() {
          @Override
          public void onClick(DialogInterface dialog, int at) {
            dialog.dismiss();
            listener.useBuiltIn(files.get(at));
          }
        };
    return new AlertDialog.Builder(context)
        .setTitle(R.string.built_in_models)
        .setSingleChoiceItems(labels, files.indexOf(open), pick)
        .show();
  }

  static Dialog credits(Context context, Info info) {
    return new AlertDialog.Builder(context)
        .setTitle(R.string.about_model)
        .setMessage(card(context, info))
        .setPositiveButton(android.R.string.ok, null)
        .show();
  }

  /** A model's card as plain text; empty if it has none. */
  static String card(Context context, Info info) {
    List<String> scores = new ArrayList<>();
    for (Iterator<String> names = info.card.scores.keys(); names.hasNext(); ) {
      String name = names.next();
      scores.add(name + ": " + info.card.scores.opt(name));
    }
    return (info.card.description
            + paragraph(context, R.string.license, info.card.license)
            + paragraph(context, R.string.credited, TextUtils.join("\n", info.card.credits))
            + paragraph(context, R.string.scores, TextUtils.join("\n", scores)))
        .trim();
  }

  private static String paragraph(Context context, int heading, String text) {
    return text.isEmpty() ? "" : "\n\n" + context.getString(heading, text);
  }
}
