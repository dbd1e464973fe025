package dev.weir.core.running;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregator;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Sorted;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one aggregate in order, each with the number of rows that have it. */
final class Multiset {

    private record Counted(Object value, long rows) {}

    private static final Sorted.Items<Counted> ITEMS =
            new Sorted.Items<>() {
                @Override
                public int compare(Counted first, Counted second) {
                    return Values.compare(first.value, second.value);
                }

                @Override
                public long weight(Counted item) {
                    return 28L + Values.weight(item.value);
                }

                @Override
                public void write(Counted item, BytesOut out) {
                    out.writeValue(item.value);
                    out.writeLong(item.rows);
                }

                @Override
                public Counted read(BytesIn in) {
                    return new Counted(in.readPresentValue(), in.readLong());
                }
            };

    private final Sorted<Counted> values;

    Multiset(int name) {
        values = new Sorted<>(ITEMS, name);
    }

    static boolean serves(Aggregate aggregate) {
        return List.of(Aggregator.MIN, Aggregator.MAX, Aggregator.COUNT_DISTINCT)
                .contains(aggregate.function());
    }

    static Page readLeaf(BytesIn in) {
        return Sorted.readLeaf(ITEMS, in);
    }

    /** Adds a value once, or with -1 takes it back. */
    void add(Object value, int times, KeyContext context) {
        Counted before = values.get(new Counted(value, 0), context);
        Counted after = new Counted(value, (before == null ? 0 : before.rows) + times);
        if (after.rows == 0) {
            values.remove(after, context);
        } else {
            values.put(after, context);
        }
    }

    @Nullable Object result(Aggregator function, KeyContext context) {
        if (function == Aggregator.COUNT_DISTINCT) {
            return values.size();
        }
        Counted extreme = function == Aggregator.MIN ? values.first() : values.last(context);
        return extreme == null ? null : extreme.value;
    }

    long weight() {
        return values.weight();
    }

    void write(BytesOut out) {
        values.write(out);
    }

    void read(BytesIn in) {
        values.read(in);
    }
}
