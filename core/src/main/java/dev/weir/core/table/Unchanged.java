package dev.weir.core.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Debezium sends in the place of a long value that an update did not touch. */
final class Unchanged {

    private static final String MARK = "__debezium_unavailable_value";

    /** As text, as JSON, as an array, and as bytes. */
    private static final Set<String> FORMS =
            Set.of(
                    MARK,
                    '"' + MARK + '"',
                    "[\"" + MARK + "\"]",
                    Base64.getEncoder().encodeToString(MARK.getBytes(UTF_8)));

    private Unchanged() {}

    private static boolean is(@Nullable Object value) {
        return value instanceof String text
                && text.length() >= MARK.length()
                && text.length() < 2 * MARK.length()
                && FORMS.contains(text);
    }

    /** The first column that has one, or -1. */
    static int in(@Nullable Object[] row) {
        for (int column = 0; column < row.length; column++) {
            if (is(row[column])) {
                return column;
            }
        }
        return -1;
    }

    static void fill(@Nullable Object[] row, @Nullable Object[] earlier) {
        Arrays.setAll(row, column -> is(row[column]) ? earlier[column] : row[column]);
    }
}
