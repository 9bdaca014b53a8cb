package org.kerasnmt.demo;

import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;

/** Draws the README's picture for screenshot.sh. It is no test, but Robolectric runs only those. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, qualifiers = "w360dp-h520dp-hdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public class Screenshot {
  @Test
  public void lightBesideDark() throws Exception {
    Screen screen = new Screen(new Intent());
    Bitmap light = draw(screen, "My sister bought 12 red apples at the market.");
    screen.configure("+night");
    screen.pick("Chinese to English");
    Bitmap dark = draw(screen, "我想买两张去北京的火车票。");

    Bitmap both = Bitmap.createBitmap(2 * light.getWidth(), light.getHeight(), light.getConfig());
    Canvas canvas = new Canvas(both);
    canvas.drawBitmap(light, 0, 0, null);
    canvas.drawBitmap(dark, light.getWidth(), 0, null);
    Screen.save(both, "readme");
  }

  private static Bitmap draw(Screen screen, String text) throws Exception {
    screen.type(text.substring(0, text.length() - 2)); // a model's first run is slow
    screen.type(text);
    String translation = screen.text(R.id.target);
    screen.touch(translation.indexOf(' ', translation.length() / 3) + 1);
    screen.pass(20);
    return screen.draw();
  }
}
