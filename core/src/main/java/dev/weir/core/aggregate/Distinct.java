package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Values;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code count_distinct}, exact up to {@link Aggregator#MAX_DISTINCT} values. */
final class Distinct implements Accumulator {

    private final Set<Object> values = new HashSet<>();
    private long weight;
    private boolean overflowed;

    @Override
    public void add(Object value, Event row) {
        insert(value);
    }

    @Override
    public void merge(Accumulator other) {
        if (other.overflowed()) {
            overflow();
        }
        ((Distinct) other).values.forEach(this::insert);
    }

    private void insert(Object value) {
        if (!overflowed && values.add(value)) {
            weight += 40 + Values.weight(value);
            if (values.size() > Aggregator.MAX_DISTINCT) {
                overflow();
            }
        }
    }

    private void overflow() {
        overflowed = true;
        values.clear();
        weight = 0;
    }

    @Override
    public @Nullable Object result() {
        return overflowed ? null : (long) values.size();
    }

    @Override
    public boolean overflowed() {
        return overflowed;
    }

    @Override
    public long weight() {
        return 176 + weight;
    }

    @Override
    public void write(BytesOut out) {
        out.writeBoolean(overflowed);
        out.writeValues(values.toArray());
    }

    @Override
    public void read(BytesIn in) {
        overflowed = in.readBoolean();
        for (int left = in.readInt(); left > 0; left--) {
            insert(in.readPresentValue());
        }
    }
}
