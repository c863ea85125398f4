package jdk.internal.heddle;

import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.util.Date;
import java.util.Locale;

/**
 * Fills the caches that a class of the JDK fills on its first use. Left to the search, they would
 * be filled again on every path, and be part of every state.
 */
final class WarmUps {
    private WarmUps() {}

    static void after(Class<?> initialized) {
        switch (initialized.getName()) {
            case "java.util.Formatter" -> Locale.getDefault(Locale.Category.FORMAT);
            case "java.text.DecimalFormatSymbols" -> String.format("%d %,d %.1f", 1, 1000, 0.5);
            case "java.text.DecimalFormat" -> NumberFormat.getInstance().format(0.5);
            case "java.text.DateFormatSymbols" -> new SimpleDateFormat("EEE MMM").format(new Date(0));
            case "java.util.TimeZone" -> java.util.TimeZone.getDefault();
            case "java.time.zone.ZoneRulesProvider" -> ZoneId.systemDefault().getRules();
            default -> softAssertions(initialized);
        }
    }

    private static native Object softAssertions(Class<?> initialized);
}
