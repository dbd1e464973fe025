package dev.weir.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a TIMESTAMP or a DATE. A time without an offset is in the job's zone: if a clock change
 * repeats it, it is the first occurrence, and if one skips it, it moves forward by the length of
 * the gap. Digits below a millisecond are cut.
 */
public final class TimeParser implements ValueParser {

    public static final String EPOCH_SECONDS = "epoch-seconds";
    public static final String EPOCH_MILLIS = "epoch-millis";

    /** Of epoch milliseconds in the years 2001 to 2286. */
    private static final int MILLIS_DIGITS = 13;

    private static final int MAX_LENGTH = 100;
    private static final long EARLIEST = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LATEST = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,2})?");
    private static final Pattern COMPACT_DATE =
            Pattern.compile("(19|20|21)\\d\\d(0[1-9]|1[0-2])[0-3]\\d(\\d{6})?");

    private final Type type;
    private final @Nullable String format;
    private final @Nullable DateTimeFormatter pattern;
    private final ZoneId zone;
    private final FormatHints hints;
    private final IsoTimes isoTimes;

    TimeParser(Type type, @Nullable String format, ZoneId zone, FormatHints hints) throws BadValue {
        this.type = type;
        this.format = format;
        this.pattern =
                format == null || format.equals(EPOCH_SECONDS) || format.equals(EPOCH_MILLIS)
                        ? null
                        : compile(format);
        this.zone = zone;
        this.hints = hints;
        this.isoTimes = new IsoTimes(zone);
    }

    private static DateTimeFormatter compile(String format) throws BadValue {
        try {
            DateTimeFormatter pattern =
                    new DateTimeFormatterBuilder()
                            .parseCaseInsensitive()
                            .appendPattern(format)
                            .parseDefaulting(ChronoField.ERA, 1)
                            .toFormatter(Locale.US)
                            .withResolverStyle(ResolverStyle.STRICT);
            // A pattern must read back what it writes: YYYY, DD, or mm for the month do not.
            ZonedDateTime example =
                    ZonedDateTime.of(2026, 11, 22, 13, 14, 15, 0, ZoneId.of("Europe/Paris"));
            TemporalAccessor read = pattern.parse(pattern.format(example));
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
            return pattern;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw BadValue.of(
                    format,
                    "is not a format; write "
                            + EPOCH_SECONDS
                            + ", "
                            + EPOCH_MILLIS
                            + " or a pattern like dd/MM/yyyy HH:mm:ss");
        }
    }

    @Override
    public @Nullable Object parse(byte[] ascii, int start, int end) throws BadValue {
        long time = parsePlain(ascii, start, end);
        return time != Time.NONE ? (Object) time : ValueParser.super.parse(ascii, start, end);
    }

    /** The fast paths. {@link Time#NONE} leaves the text, and every error, to the slow one. */
    private long parsePlain(byte[] text, int start, int end) {
        if (type.kind() != Type.Kind.TIMESTAMP) {
            return Time.NONE;
        }
        if (end - start == MILLIS_DIGITS) {
            return format == null || format.equals(EPOCH_MILLIS) ? millis(text, start) : Time.NONE;
        }
        return format == null ? isoTimes.parse(text, start, end) : Time.NONE;
    }

    @Override
    public @Nullable Object parse(String text) throws BadValue {
        byte[] bytes = text.getBytes(ISO_8859_1);
        long plain = parsePlain(bytes, 0, bytes.length);
        if (plain != Time.NONE) {
            return plain;
        }
        String written = ValueParser.present(text);
        if (written == null) {
            return null;
        }
        try {
            ZonedDateTime time = parseWritten(written);
            long millis = time.toInstant().toEpochMilli();
            if (millis < EARLIEST || millis > LATEST) {
                throw BadValue.of(
                        written, "is not within the years 1 to 9999; check the column's format");
            }
            return type.kind() == Type.Kind.DATE ? time.toLocalDate().toEpochDay() : millis;
        } catch (DateTimeException | ArithmeticException e) {
            throw BadValue.of(
                    written,
                    "is not a "
                            + type
                            + (format == null
                                    ? "; if it is one, give the column a format"
                                    : " in the format " + format));
        }
    }

    private static long millis(byte[] text, int start) {
        if (text[start] == '0') {
            return Time.NONE;
        }
        long value = 0;
        for (int i = start; i < start + MILLIS_DIGITS; i++) {
            if (text[i] < '0' || text[i] > '9') {
                return Time.NONE;
            }
            value = 10 * value + (text[i] - '0');
        }
        return value;
    }

    private ZonedDateTime parseWritten(String written) throws BadValue {
        if (written.length() > MAX_LENGTH) {
            throw BadValue.notA(type, written);
        }
        if (pattern != null) {
            TemporalAccessor read = pattern.parse(written);
            LocalTime time =
                    requireNonNullElse(read.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            ZoneId readZone =
                    requireNonNullElse(
                            read.query(TemporalQueries.offset()),
                            requireNonNullElse(read.query(TemporalQueries.zoneId()), zone));
            return LocalDate.from(read).atTime(time).atZone(readZone);
        }
        if (format == null
                && (!NUMBER.matcher(written).matches()
                        || COMPACT_DATE.matcher(written).matches())) {
            return WrittenTimes.parse(written, zone, hints);
        }
        if (!NUMBER.matcher(written).matches()) {
            throw new DateTimeException("not a number");
        }
        BigDecimal number = new BigDecimal(written);
        BigDecimal millis = number.scaleByPowerOfTen(powerToMillis(number, written));
        return Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValueExact())
                .atZone(zone);
    }

    /** Without a format, the unit is the one that gives a year from 1973 to 2286. */
    private int powerToMillis(BigDecimal number, String written) throws BadValue {
        if (format != null) {
            return format.equals(EPOCH_SECONDS) ? 3 : 0;
        }
        int digits = number.signum() < 0 ? 0 : number.precision() - number.scale();
        boolean mayBeDateAndMinute = digits == 12 && COMPACT_DATE.matcher(written + "00").matches();
        return switch (mayBeDateAndMinute ? 0 : digits) {
            case 9, 10 -> 3;
            case 12, 13 -> 0;
            case 15, 16 -> -3;
            case 18, 19 -> -6;
            default ->
                    throw BadValue.of(
                            written,
                            "is a number whose unit is not clear; give the column format: "
                                    + EPOCH_SECONDS
                                    + ", "
                                    + EPOCH_MILLIS
                                    + " or a pattern");
        };
    }
}
