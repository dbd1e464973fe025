package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import org.jspecify.annotations.Nullable;

/** {@code sum} or {@code avg} of doubles. The last digits depend on the order of the values. */
final class DoubleSum implements Accumulator {

    private final boolean average;
    private long count;
    private double sum;

    DoubleSum(boolean average) {
        this.average = average;
    }

    @Override
    public void add(Object value, Event row) {
        count++;
        sum += (Double) value;
    }

    @Override
    public void merge(Accumulator other) {
        count += ((DoubleSum) other).count;
        sum += ((DoubleSum) other).sum;
    }

    @Override
    public @Nullable Object result() {
        if (count == 0 || overflowed()) {
            return null;
        }
        return average ? sum / count : sum;
    }

    @Override
    public boolean overflowed() {
        return !Double.isFinite(sum);
    }

    @Override
    public void write(BytesOut out) {
        out.writeLong(count);
        out.writeDouble(sum);
    }

    @Override
    public void read(BytesIn in) {
        count = in.readLong();
        sum = in.readDouble();
    }
}
