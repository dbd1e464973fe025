package dev.weir.format;

import static java.util.Objects.requireNonNullElse;

import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.NumberParser;
import dev.weir.core.text.TimeUnits;
import dev.weir.core.text.ValueParser;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one column's values of those that a format has: text, numbers, booleans, bytes, {@code
 * java.time}'s values, {@link Json}, and maps and lists of them. What is not of the column's type
 * goes through its text, and so gets the same checks as in a file.
 */
public final class Converter {

    /** Text that a schema says is JSON. */
    public record Json(String text) {}

    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    private final Field field;
    private final Type.Kind kind;
    private final ZoneId zone;
    private final boolean plain;
    private final ValueParser texts;
    private final ValueParser numbers;

    Converter(Field field, Layout layout, FormatHints hints) {
        this.field = field;
        this.kind = field.type().kind();
        this.zone = requireNonNullElse(field.zone(), layout.zone());
        this.plain = layout.dialect().nulls().isEmpty();
        boolean countsDays =
                kind == Type.Kind.DATE
                        && field.format() == null
                        && layout.envelope() != Envelope.NONE;
        // A number's point is a decimal point, whatever the file's strings do.
        Field ofNumbers =
                field.withFormat(
                        field.type().isNumber()
                                ? NumberParser.DECIMAL_POINT
                                : countsDays
                                        ? TimeUnits.EPOCH_DAYS.label()
                                        : field.type().isTime() ? field.format() : null);
        this.texts =
                layout.dialect()
                        .withNulls(
                                kind == Type.Kind.JSON
                                        ? JsonText::quote
                                        : field.parser(zone, hints));
        this.numbers = layout.dialect().withNulls(ofNumbers.parser(zone, hints));
    }

    /** Reads a format's strings. */
    public ValueParser texts() {
        return texts;
    }

    /** Reads its numbers and literals, as JSON writes them. */
    public ValueParser numbers() {
        return numbers;
    }

    /** Whether an object or array is taken as its JSON text. */
    public boolean takesAnyShape() {
        return kind == Type.Kind.JSON || kind == Type.Kind.STRING;
    }

    @Nullable Object of(Object value) throws BadValue {
        if (value instanceof Long && kind == Type.Kind.BIGINT && plain) {
            return value;
        } else if (value instanceof String text) {
            return texts.parse(text);
        } else if (value instanceof BigDecimal decimal) {
            return ofDecimal(decimal);
        } else if (value instanceof Instant instant) {
            return ofInstant(instant);
        } else if (value instanceof Double number
                && kind == Type.Kind.DOUBLE
                && Double.isFinite(number)
                && plain) {
            return number + 0.0;
        } else if (value instanceof Number || value instanceof Boolean) {
            return numbers.parse(value.toString());
        }
        return ofRare(value);
    }

    private @Nullable Object ofDecimal(BigDecimal decimal) throws BadValue {
        if (Math.abs((long) decimal.scale()) > NumberParser.MAX_EXPONENT) {
            return numbers.parse(decimal.toString());
        }
        return field.type().isNumber() && plain
                ? NumberParser.fit(decimal, field.type())
                : numbers.parse(decimal.toPlainString());
    }

    private @Nullable Object ofInstant(Instant time) throws BadValue {
        if (!field.type().isTime()) {
            return texts.parse(time.toString());
        }
        checkDay(Math.floorDiv(time.getEpochSecond(), Time.DAY / 1000), time);
        return kind == Type.Kind.DATE
                ? LocalDate.ofInstant(time, zone).toEpochDay()
                : time.toEpochMilli();
    }

    private static void checkDay(long day, Object shown) throws BadValue {
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw BadValue.of(shown.toString(), "is not within the years 1 to 9999");
        }
    }

    private @Nullable Object ofRare(Object value) throws BadValue {
        if (value instanceof LocalDate date && field.type().isTime()) {
            checkDay(date.toEpochDay(), date);
            return kind == Type.Kind.DATE
                    ? date.toEpochDay()
                    : date.atStartOfDay(zone).toInstant().toEpochMilli();
        } else if (value instanceof LocalDateTime local && field.type().isTime()) {
            return ofInstant(local.atZone(zone).toInstant());
        } else if (value instanceof byte[] bytes) {
            return texts.parse(Base64.getEncoder().encodeToString(bytes));
        } else if (value instanceof Json json) {
            return kind == Type.Kind.JSON && JsonText.isValid(json.text)
                    ? JsonText.parse(json.text)
                    : texts.parse(json.text);
        } else if (!(value instanceof Map || value instanceof List)) {
            return texts.parse(value.toString());
        }
        BigDecimal decimal = field.type().isNumber() ? ConnectTypes.variableScale(value) : null;
        if (decimal != null) {
            return ofDecimal(decimal);
        } else if (takesAnyShape()) {
            return JsonText.of(value);
        }
        throw new BadValue(
                "it is a JSON object or array; declare it as JSON, or name a value inside it, as in from: "
                        + field.from()
                        + (value instanceof Map ? ".id" : "[0]"));
    }
}
