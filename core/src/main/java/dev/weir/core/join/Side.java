package dev.weir.core.join;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One side's rows in a page, in time order, so that a search costs the logarithm of their number.
 */
final class Side {

    /** A stored row. It is settled once it can no longer be called unmatched. */
    static final class Stored {
        final Event row;
        boolean settled;

        Stored(Event row, boolean settled) {
            this.row = row;
            this.settled = settled;
        }
    }

    private final List<Stored> rows = new ArrayList<>(0);
    private long weight;

    void add(Stored stored) {
        rows.add(countBefore(stored.row.time() + 1), stored);
        weight += 28 + stored.row.weight();
    }

    /** From and to these times, both included. */
    List<Stored> between(long from, long to) {
        return rows.isEmpty() ? List.of() : rows.subList(countBefore(from), countBefore(to + 1));
    }

    void removeBefore(long time, Consumer<Stored> removed) {
        List<Stored> old = rows.subList(0, countBefore(time));
        for (Stored stored : old) {
            weight -= 28 + stored.row.weight();
            removed.accept(stored);
        }
        old.clear();
    }

    private int countBefore(long time) {
        int low = 0;
        int high = rows.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (rows.get(middle).row.time() < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    List<Stored> all() {
        return rows;
    }

    long weight() {
        return 64 + weight;
    }

    void write(BytesOut out) {
        out.writeLong(rows.size());
        for (Stored stored : rows) {
            stored.row.write(out);
            out.writeBoolean(stored.settled);
        }
    }

    void read(BytesIn in) {
        for (int left = in.readInt(); left > 0; left--) {
            add(new Stored(Event.read(in), in.readBoolean()));
        }
    }
}
