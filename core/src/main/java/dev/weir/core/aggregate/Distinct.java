package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code count_distinct}, exactly. A large set moves to pages of its own when its owner settles it.
 */
final class Distinct implements Accumulator {
    private static final int MAX_INLINE = 4096;

    /** Stored in the place of the number of values. */
    private static final int SPILLED = -1;

    private Set<Object> values = new HashSet<>();

    /** One at most once it is settled. A merge only refers to the other's. */
    private final List<SpilledSet> spilled = new ArrayList<>(0);

    private long weight;

    /** Only in state of 0.1.0, which gave up at a million values. */
    private boolean overflowed;

    @Override
    public void add(Object value, Event row) {
        insert(value);
    }

    @Override
    public void merge(Accumulator other) {
        Distinct set = (Distinct) other;
        overflowed |= set.overflowed;
        set.values.forEach(this::insert);
        spilled.addAll(set.spilled);
    }

    private void insert(Object value) {
        if (values.add(value)) {
            weight += 40 + Values.weight(value);
        }
    }

    @Override
    public void settle(KeyContext context) {
        if (spilled.isEmpty() && values.size() <= MAX_INLINE) {
            return;
        }
        SpilledSet largest =
                spilled.stream()
                        .max(Comparator.comparingLong(SpilledSet::size))
                        .orElseGet(() -> SpilledSet.create(values.hashCode(), context));
        spilled.remove(largest);
        spilled.forEach(set -> largest.absorb(set, context));
        values.forEach(value -> largest.add(value, context));
        spilled.clear();
        spilled.add(largest);
        values = new HashSet<>();
        weight = 0;
    }

    @Override
    public void free(KeyContext context) {
        spilled.forEach(set -> set.free(context));
    }

    /** A lower bound, if it has been merged and not settled. */
    @Override
    public @Nullable Object result() {
        return overflowed
                ? null
                : spilled.stream().mapToLong(SpilledSet::size).reduce(values.size(), Math::max);
    }

    @Override
    public @Nullable Object result(KeyContext context) {
        boolean counted = overflowed || spilled.size() + (values.isEmpty() ? 0 : 1) <= 1;
        return counted ? result() : (Object) SpilledSet.sizeOfUnion(spilled, values, context);
    }

    @Override
    public boolean overflowed() {
        return overflowed;
    }

    @Override
    public long weight() {
        return 200 + weight;
    }

    @Override
    public void write(BytesOut out) {
        out.writeBoolean(overflowed);
        if (spilled.isEmpty()) {
            out.writeValues(values.toArray());
        } else {
            out.writeLong(SPILLED);
            spilled.get(0).write(out);
        }
    }

    @Override
    public void read(BytesIn in) {
        overflowed = in.readBoolean();
        int count = in.readInt();
        if (count == SPILLED) {
            spilled.add(SpilledSet.read(in));
        }
        for (int i = 0; i < count; i++) {
            insert(in.readPresentValue());
        }
    }
}
