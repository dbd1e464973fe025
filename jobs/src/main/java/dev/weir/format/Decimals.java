package dev.weir.format;

import dev.weir.core.row.Schema;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.NumberParser;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum or product may have outgrown its type, which a format with a schema cannot write.
 */
public final class Decimals {
    private Decimals() {}

    /** Why a row does not fit its columns, or null. */
    public static @Nullable String problem(@Nullable Object[] row, Schema columns) {
        for (int i = 0; i < columns.size(); i++) {
            try {
                if (row[i] instanceof BigDecimal decimal) {
                    NumberParser.fit(decimal, columns.type(i));
                }
            } catch (BadValue e) {
                return columns.name(i)
                        + ": it has more digits than a "
                        + columns.type(i)
                        + " holds; take the sum or product of a DOUBLE";
            }
        }
        return null;
    }
}
