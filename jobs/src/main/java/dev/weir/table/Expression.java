package dev.weir.table;

import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.apache.flink.table.functions.FunctionContext;
import org.jspecify.annotations.Nullable;

/**
 * A checked expression.
 *
 * @param magnitude for arithmetic on integers or decimals, the same in floating point: Flink lets
 *     integers wrap and makes an overflowing decimal null, and this is how either is noticed
 */
public record Expression(String label, Compiled exact, @Nullable Compiled magnitude)
        implements Serializable {

    public Type type() {
        return exact.result();
    }

    Compiled.Evaluation open(ClassLoader loader, ZoneId zone) {
        FunctionContext context = new FunctionContext(null, loader, null);
        Compiled.Evaluation value = exact.open(context, zone);
        Compiled.Evaluation size = magnitude == null ? null : magnitude.open(context, zone);
        double limit =
                switch (type().kind()) {
                    case INT -> 0x1p31;
                    case BIGINT -> 0x1p63;
                    default -> Math.pow(10, type().precision() - type().scale());
                };
        return row -> {
            try {
                Object result = value.of(row);
                if (size != null
                        && !(result instanceof BigDecimal)
                        && overflowed(result, size, row, limit)) {
                    throw new BadValue(
                            "the result is too large for "
                                    + type()
                                    + "; CAST a column to a wider DECIMAL");
                }
                return result;
            } catch (BadValue e) {
                throw new BadValue(label + ": " + e.reason());
            }
        };
    }

    private static boolean overflowed(
            @Nullable Object result,
            Compiled.Evaluation size,
            @Nullable Object[] row,
            double limit) {
        try {
            return size.of(row) instanceof Number near
                    && Math.abs(near.doubleValue()) >= limit
                    && (!(result instanceof Long whole)
                            || Math.abs(near.doubleValue() - (double) whole) >= limit);
        } catch (BadValue e) {
            // It treats a number as text, where 7.0 is not 7, so floating point can tell nothing.
            return false;
        }
    }
}
