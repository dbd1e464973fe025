package dev.weir.core.text;

import dev.weir.core.row.Time;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Flink writes them, such as {@code 5 min}, in whole milliseconds and with a sign. */
public final class Durations {

    private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("([-+]?\\d{1,18})\\s*([a-z]*)");

    private Durations() {}

    public static long parse(String text) throws BadValue {
        try {
            Duration duration = read(normal(text));
            long millis = duration.toMillis();
            if (Math.abs(millis) > Time.MAX_DURATION
                    || !duration.equals(Duration.ofMillis(millis))) {
                throw BadValue.of(text, "must be whole milliseconds, and 1,000 years at most");
            }
            return millis;
        } catch (DateTimeException | ArithmeticException e) {
            throw BadValue.of(
                    text,
                    "is not a duration; write a whole number and ms, s, min, h or d, as in 5 min");
        }
    }

    private static Duration read(String text) {
        Matcher parts = AMOUNT_AND_UNIT.matcher(text);
        if (!parts.matches()) {
            return Duration.parse(text);
        }
        ChronoUnit unit =
                switch (parts.group(2)) {
                    case "", "ms", "milli", "millis", "millisecond", "milliseconds" ->
                            ChronoUnit.MILLIS;
                    case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
                    case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
                    case "h", "hour", "hours" -> ChronoUnit.HOURS;
                    case "d", "day", "days" -> ChronoUnit.DAYS;
                    default -> throw new DateTimeException("unknown unit");
                };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }

    private static String normal(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    /** In the largest unit that divides it. */
    public static String text(long millis) {
        if (millis == Time.FOREVER) {
            return "forever";
        }
        long[] units = {Time.DAY, 3_600_000, 60_000, 1_000};
        String[] names = {" d", " h", " min", " s"};
        for (int i = 0; i < units.length; i++) {
            if (millis % units[i] == 0 && (millis != 0 || i == units.length - 1)) {
                return millis / units[i] + names[i];
            }
        }
        return millis + " ms";
    }
}
