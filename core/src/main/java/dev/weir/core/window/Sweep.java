package dev.weir.core.window;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * The totals of consecutive windows at a constant mean cost, however many slices each has. It is a
 * queue of two stacks: the slices that covered its first window are merged ahead for each window at
 * which some drop out, and those that have begun since are in one running merge.
 */
final class Sweep {
    /** The merge of the old slices that last until a window, or longer. */
    private record Lasting(long until, Accumulator[] totals) {}

    private final Aggregates aggregates;

    /** The first to drop out is last. */
    private final Deque<Lasting> old = new ArrayDeque<>();

    private final Accumulator[] begun;
    private long begunUntil = Long.MAX_VALUE;
    private long window;
    private final long weight;

    Sweep(long window, List<Slices.Slice> slices, Aggregates aggregates) {
        this.window = window;
        this.aggregates = aggregates;
        this.begun = aggregates.create();
        slices.stream()
                .takeWhile(slice -> slice.first() <= window)
                .filter(slice -> slice.last() >= window)
                .sorted(Comparator.comparingLong(Slices.Slice::last).reversed())
                .forEach(slice -> old.add(new Lasting(slice.last(), withOld(slice.totals()))));
        this.weight = old.stream().mapToLong(lasting -> Aggregates.weight(lasting.totals)).sum();
    }

    long window() {
        return window;
    }

    /**
     * False if that is backwards, or past the end of a slice that has begun; a new sweep is then
     * needed.
     */
    boolean moveTo(long next, List<Slices.Slice> slices) {
        // No slice ends this late, so the search gives the place after those that begin by the
        // window.
        int from =
                -1
                        - Collections.binarySearch(
                                slices,
                                new Slices.Slice(window, Long.MAX_VALUE, begun),
                                Comparator.comparingLong(Slices.Slice::first)
                                        .thenComparingLong(Slices.Slice::last));
        for (int i = from; i < slices.size() && slices.get(i).first() <= next; i++) {
            Aggregates.merge(begun, slices.get(i).totals());
            begunUntil = Math.min(begunUntil, slices.get(i).last());
        }
        while (!old.isEmpty() && old.getLast().until < next) {
            old.removeLast();
        }
        boolean valid = next >= window && begunUntil >= next;
        window = next;
        return valid;
    }

    long weight() {
        return weight + Aggregates.weight(begun);
    }

    Accumulator[] totals() {
        return withOld(begun);
    }

    private Accumulator[] withOld(Accumulator[] others) {
        Accumulator[] totals = aggregates.create();
        Aggregates.merge(totals, others);
        if (!old.isEmpty()) {
            Aggregates.merge(totals, old.getLast().totals);
        }
        return totals;
    }
}
