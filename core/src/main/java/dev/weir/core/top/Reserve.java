package dev.weir.core.top;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A group's rows below the top, any of which may move up. They are sorted into pages of at most
 * 128, of which the owner keeps a lower bound each.
 */
final class Reserve {
    private static final int MAX_ROWS = 128;

    /** Rows in order. */
    static final class Leaf implements Page {
        final List<Candidate> rows;
        long weight = 64;

        Leaf(List<Candidate> rows) {
            this.rows = rows;
            rows.forEach(row -> weight += row.weight());
        }

        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public void write(BytesOut out) {
            out.writeList(rows, Candidate::write);
        }
    }

    private final List<Long> ids = new ArrayList<>(0);

    /** One for each leaf but the first. */
    private final List<Candidate> bounds = new ArrayList<>(0);

    private long numbered;
    private long weight = 96;

    boolean isEmpty() {
        return ids.isEmpty();
    }

    private int leafOf(Candidate row, Ranking ranking) {
        int found = ranking.find(bounds, row);
        return found < 0 ? -1 - found : found + 1;
    }

    private Leaf leaf(int index, KeyContext context) {
        return (Leaf) requireNonNull(context.get(ids.get(index)));
    }

    void add(Candidate row, Ranking ranking, KeyContext context) {
        if (ids.isEmpty()) {
            insertLeaf(0, List.of(row), context);
            return;
        }
        int index = leafOf(row, ranking);
        Leaf leaf = leaf(index, context);
        leaf.rows.add(-1 - ranking.find(leaf.rows, row), row);
        leaf.weight += row.weight();
        if (leaf.rows.size() > MAX_ROWS) {
            List<Candidate> upper = leaf.rows.subList(MAX_ROWS / 2, leaf.rows.size());
            bounds.add(index, upper.get(0));
            weight += upper.get(0).weight();
            insertLeaf(index + 1, upper, context);
            leaf = new Leaf(new ArrayList<>(leaf.rows.subList(0, MAX_ROWS / 2)));
        }
        context.put(ids.get(index), leaf);
    }

    private void insertLeaf(int index, List<Candidate> rows, KeyContext context) {
        ids.add(index, Page.FIRST_PART + numbered++);
        context.put(ids.get(index), new Leaf(new ArrayList<>(rows)));
    }

    void remove(Candidate row, Ranking ranking, KeyContext context) {
        int index = leafOf(row, ranking);
        take(index, ranking.find(leaf(index, context).rows, row), context);
    }

    Candidate takeBest(KeyContext context) {
        return take(0, 0, context);
    }

    private Candidate take(int index, int place, KeyContext context) {
        Leaf leaf = leaf(index, context);
        Candidate row = leaf.rows.remove(place);
        leaf.weight -= row.weight();
        if (!leaf.rows.isEmpty()) {
            context.put(ids.get(index), leaf);
            return row;
        }
        context.remove(ids.remove(index));
        if (!bounds.isEmpty()) {
            weight -= bounds.remove(Math.max(0, index - 1)).weight();
        }
        return row;
    }

    long weight() {
        return weight + 24L * ids.size();
    }

    void write(BytesOut out) {
        out.writeLong(numbered);
        out.writeValues(ids.toArray());
        out.writeList(bounds, Candidate::write);
    }

    void read(BytesIn in) {
        numbered = in.readLong();
        Arrays.stream(in.readValues()).forEach(id -> ids.add((Long) requireNonNull(id)));
        bounds.addAll(in.readList(Candidate::read));
        bounds.forEach(bound -> weight += bound.weight());
    }
}
