package dev.weir.core.text;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Java pattern, read as people mean it: {@code yy} is 1969 to 2068, a fraction has any length,
 * and a quoted Z is UTC.
 */
final class TimePattern {

    private static final Pattern TOKEN =
            Pattern.compile("'[^']*'|(\\p{Alpha})\\1*|.", Pattern.DOTALL);
    private static final Pattern QUOTED_ZONE =
            Pattern.compile("(?s).*' *(Z|UTC|GMT|[-+]\\d\\d:?\\d\\d)'");
    private static final int FIRST_SHORT_YEAR = 1969;
    private static final int FRACTION_DIGITS = 9;

    private final DateTimeFormatter formatter;
    private final boolean namesZone;
    private final ZoneId zone;

    TimePattern(String format, ZoneId zone) throws BadValue {
        Matcher quoted = QUOTED_ZONE.matcher(format);
        this.namesZone = format.replaceAll("'[^']*'", "").matches("(?s).*[zv].*");
        try {
            this.zone = quoted.matches() ? ZoneId.of(quoted.group(1)) : zone;
            this.formatter = compile(format);
            // A pattern must read back what it writes: YYYY, DD, or mm for the month do not.
            ZonedDateTime example =
                    ZonedDateTime.of(2026, 11, 22, 13, 14, 15, 0, ZoneId.of("Europe/Paris"));
            TemporalAccessor read = formatter.parse(formatter.format(example));
            if (!example.toLocalDate().equals(read.query(TemporalQueries.localDate()))) {
                throw BadValue.of(
                        format,
                        "gives no whole date; the year is yyyy, the month MM and the day dd");
            }
            if (read.query(TemporalQueries.localTime()) == null
                    && (read.isSupported(ChronoField.HOUR_OF_AMPM)
                            || read.isSupported(ChronoField.MINUTE_OF_HOUR))) {
                throw BadValue.of(
                        format, "gives no whole time; the hour is HH, or hh with a for AM and PM");
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            throw BadValue.of(
                    format,
                    "is not a format; write "
                            + String.join(", ", TimeUnits.LABELS)
                            + " or a pattern like dd/MM/yyyy HH:mm:ss");
        }
    }

    private static DateTimeFormatter compile(String format) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int copied = 0;
        for (Matcher token = TOKEN.matcher(format); token.find(); ) {
            String before = format.substring(copied, token.start());
            if (token.group().equals("yy") || token.group().equals("uu")) {
                builder.appendPattern(before)
                        .appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
                copied = token.end();
            } else if (token.group().startsWith("S") && before.matches("(?s).*[.,]'?")) {
                builder.appendPattern(before)
                        .appendFraction(ChronoField.NANO_OF_SECOND, 1, FRACTION_DIGITS, false);
                copied = token.end();
            }
        }
        return builder.appendPattern(format.substring(copied))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Throws DateTimeException for text that does not fit. */
    ZonedDateTime parse(String written) throws BadValue {
        // Java would take any one zone of that name, and the offset that it has at that date.
        MatchResult name = namesZone ? ZoneNames.find(written).orElse(null) : null;
        TemporalAccessor read =
                formatter.parse(
                        name == null
                                ? written
                                : written.substring(0, name.start())
                                        + "UTC"
                                        + written.substring(name.end()));
        LocalDateTime local =
                LocalDate.from(read)
                        .atTime(
                                requireNonNullElse(
                                        read.query(TemporalQueries.localTime()),
                                        LocalTime.MIDNIGHT));
        ZoneId stated = read.query(TemporalQueries.offset());
        if (stated == null) {
            stated =
                    name != null
                            ? ZoneNames.offset(name.group(), local, zone)
                            : read.query(TemporalQueries.zoneId());
        }
        return local.atZone(requireNonNullElse(stated, zone));
    }
}
