package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * {@code stddev} of a sample, from exact sums, so that neither order nor a large mean can change
 * it.
 */
final class Deviation implements Retractable {
    private long count;
    private BigDecimal sum = BigDecimal.ZERO;
    private BigDecimal squares = BigDecimal.ZERO;

    @Override
    public void add(Object value, Event row) {
        BigDecimal exact = exact(value);
        count++;
        sum = sum.add(exact);
        squares = squares.add(exact.multiply(exact));
    }

    @Override
    public void retract(Object value) {
        BigDecimal exact = exact(value);
        count--;
        sum = sum.subtract(exact);
        squares = squares.subtract(exact.multiply(exact));
    }

    private static BigDecimal exact(Object value) {
        return value instanceof BigDecimal decimal
                ? decimal
                : value instanceof Long whole
                        ? BigDecimal.valueOf(whole)
                        : new BigDecimal((Double) value);
    }

    @Override
    public void merge(Accumulator other) {
        Deviation more = (Deviation) other;
        count += more.count;
        sum = sum.add(more.sum);
        squares = squares.add(more.squares);
    }

    @Override
    public @Nullable Object result() {
        if (count < 2) {
            return null;
        }
        BigDecimal size = BigDecimal.valueOf(count);
        BigDecimal variance =
                size.multiply(squares)
                        .subtract(sum.multiply(sum))
                        .divide(
                                size.multiply(BigDecimal.valueOf(count - 1)),
                                MathContext.DECIMAL128);
        double deviation =
                Double.isFinite(variance.doubleValue())
                        ? Math.sqrt(variance.doubleValue())
                        : variance.sqrt(MathContext.DECIMAL64).doubleValue();
        return Double.isFinite(deviation) ? deviation : null;
    }

    @Override
    public boolean overflowed() {
        return count >= 2 && result() == null;
    }

    @Override
    public long weight() {
        return 240;
    }

    @Override
    public void write(BytesOut out) {
        out.writeLong(count);
        out.writeValue(sum);
        out.writeValue(squares);
    }

    @Override
    public void read(BytesIn in) {
        count = in.readLong();
        sum = (BigDecimal) in.readPresentValue();
        squares = (BigDecimal) in.readPresentValue();
    }
}
