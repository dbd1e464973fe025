package dev.weir.core.window;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates on-time rows by key and slice before the shuffle. Its owner must call {@link #flush}
 * before passing on a watermark, so that totals always arrive before their first window leaves.
 */
public final class Combiner {

    private static final int ENTRY_WEIGHT = 112;

    /** Rows of different origins are kept apart, since each counts in its own account. */
    private record Range(long first, long last, int origin) {}

    private static final class Totals {
        final Accumulator[] accumulators;

        long rows;
        long unmatched;
        long weight;

        Totals(Accumulator[] accumulators) {
            this.accumulators = accumulators;
        }
    }

    private final int[] key;
    private final WindowGrid grid;
    private final Aggregates aggregates;
    private final long capacity;
    private final Consumer<WindowInput> out;
    private final BytesOut scratch = new BytesOut();
    private final NavigableMap<Range, Map<Key, Totals>> slices =
            new TreeMap<>(
                    Comparator.comparingLong(Range::first)
                            .thenComparingLong(Range::last)
                            .thenComparingInt(Range::origin));

    private @Nullable Range recentRange;
    private Map<Key, Totals> recentSlice = new HashMap<>();
    private long weight;

    Combiner(
            int[] key,
            WindowGrid grid,
            Aggregates aggregates,
            long capacity,
            Consumer<WindowInput> out) {
        this.key = key;
        this.grid = grid;
        this.aggregates = aggregates;
        this.capacity = capacity;
        this.out = out;
    }

    /** Takes a row, given a watermark that the one after the shuffle is known not to exceed. */
    public void add(Event row, long watermark) {
        long first = grid.first(row.time());
        long last = grid.last(row.time());
        long stamp = Math.max(row.stamp(), watermark);
        if (first > last || (stamp > row.time() && stamp >= grid.end(first))) {
            out.accept(new WindowInput.Single(row));
            return;
        }
        Map<Key, Totals> slice = slice(first, last, row.origin());
        Key rowKey = Key.of(row, key);
        Totals totals = slice.get(rowKey);
        if (totals == null) {
            totals = new Totals(aggregates.create());
            slice.put(rowKey, totals);
        }
        aggregates.add(totals.accumulators, row);
        totals.rows++;
        if (row.status() == Event.Status.UNMATCHED) {
            totals.unmatched++;
        }
        long newWeight =
                ENTRY_WEIGHT
                        + Values.weight(rowKey.values())
                        + Aggregates.weight(totals.accumulators);
        weight += newWeight - totals.weight;
        totals.weight = newWeight;
        if (weight > capacity) {
            flush(Time.END);
        }
    }

    private Map<Key, Totals> slice(long first, long last, int origin) {
        if (recentRange == null
                || recentRange.first != first
                || recentRange.last != last
                || recentRange.origin != origin) {
            recentRange = new Range(first, last, origin);
            recentSlice = slices.computeIfAbsent(recentRange, range -> new HashMap<>());
        }
        return recentSlice;
    }

    /** Sends the slices that a window ending by this watermark needs. */
    public void flush(long watermark) {
        while (!slices.isEmpty() && grid.end(slices.firstKey().first) <= watermark) {
            Map.Entry<Range, Map<Key, Totals>> slice = slices.pollFirstEntry();
            recentRange = null;
            slice.getValue().forEach((rowKey, totals) -> send(slice.getKey(), rowKey, totals));
        }
    }

    private void send(Range range, Key rowKey, Totals totals) {
        weight -= totals.weight;
        scratch.clear();
        Aggregates.write(totals.accumulators, scratch);
        out.accept(
                new WindowInput.Partial(
                        rowKey,
                        range.first,
                        range.last,
                        range.origin,
                        totals.rows,
                        totals.unmatched,
                        scratch.toArray()));
    }
}
