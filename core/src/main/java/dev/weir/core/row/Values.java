package dev.weir.core.row;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Operations on the values that {@link Type} lists. */
public final class Values {

    private Values() {}

    public static @Nullable Object[] select(@Nullable Object[] row, int[] columns) {
        @Nullable Object[] selected = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            selected[i] = row[columns[i]];
        }
        return selected;
    }

    public static @Nullable Object[] concat(@Nullable Object[] first, @Nullable Object[] second) {
        @Nullable Object[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Orders two values of one type. */
    @SuppressWarnings("unchecked")
    public static int compare(Object first, Object second) {
        return ((Comparable<Object>) first).compareTo(second);
    }

    /** The same in every JVM: BigDecimal's own hash is not specified, the other types' are. */
    public static int stableHash(@Nullable Object value) {
        return value instanceof BigDecimal decimal
                ? decimal.toPlainString().hashCode()
                : Objects.hashCode(value);
    }

    /** Roughly the bytes that a value takes on the heap. */
    public static int weight(@Nullable Object value) {
        if (value instanceof String text) {
            return 48 + 2 * text.length();
        }
        return value instanceof BigDecimal ? 44 : 24;
    }

    public static int weight(@Nullable Object[] values) {
        int sum = 16;
        for (Object value : values) {
            sum += weight(value);
        }
        return sum;
    }

    /** A value as people read it: times in ISO 8601, decimals with their scale, null as nothing. */
    public static String text(@Nullable Object value, Type type, ZoneId zone) {
        if (value == null) {
            return "";
        }
        return switch (type.kind()) {
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case DATE -> LocalDate.ofEpochDay((Long) value).toString();
            case TIMESTAMP -> Time.format((Long) value, zone);
            case LIST ->
                    ((List<?>) value)
                            .stream()
                                    .map(item -> text(item, requireNonNull(type.element()), zone))
                                    .collect(joining(", ", "[", "]"));
            default -> value.toString();
        };
    }
}
