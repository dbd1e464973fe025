package dev.weir.core.row;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of a row's key columns. The hash picks the key group, so it is a stored format. */
public final class Key {

    private final @Nullable Object[] values;
    private final int hash;

    /**
     * Whether it is one small integer, which the hash then identifies without a look at the value.
     */
    private final boolean hashIsExact;

    public Key(@Nullable Object[] values) {
        this.values = values;
        int sum = 1;
        for (Object value : values) {
            sum = 31 * sum + Values.stableHash(value);
        }
        this.hash = sum;
        this.hashIsExact =
                values.length == 1
                        && values[0] instanceof Long number
                        && number >>> Integer.SIZE == 0;
    }

    public static Key of(Event row, int[] columns) {
        return new Key(Values.select(row.values(), columns));
    }

    /** A key that is compared with another input's, where 1.5 and 1.50 are the same. */
    public static Key matching(Event row, int[] columns) {
        @Nullable Object[] values = Values.select(row.values(), columns);
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof BigDecimal decimal) {
                values[i] = decimal.stripTrailingZeros();
            }
        }
        return new Key(values);
    }

    public @Nullable Object[] values() {
        return values;
    }

    public boolean hasNull() {
        for (Object value : values) {
            if (value == null) {
                return true;
            }
        }
        return false;
    }

    /** The values with commas between them. */
    public String text(Schema columns, ZoneId zone) {
        return IntStream.range(0, values.length)
                .mapToObj(i -> Values.text(values[i], columns.type(i), zone))
                .collect(joining(","));
    }

    /** A result row that starts with the key and has {@code more} places after it. */
    public @Nullable Object[] startRow(int more) {
        return Arrays.copyOf(values, values.length + more);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key
                && hash == key.hash
                && ((hashIsExact && key.hashIsExact) || Arrays.equals(values, key.values));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
