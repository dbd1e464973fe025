package dev.weir.core.trailing;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.util.HashMap;
import java.util.Map;

/**
 * How often the values of one hash occur in a frame, which is what lets a distinct count take a row
 * back.
 */
final class Tally implements Page {
    private final Map<Object, Long> counts = new HashMap<>(2);

    /** Counts a value in or out, and gives the change in the number of different ones. */
    static int count(int aggregate, Object value, int change, KeyContext context) {
        long id =
                Page.FIRST_PART
                        | (long) aggregate << Integer.SIZE
                        | Integer.toUnsignedLong(Values.stableHash(value));
        Tally tally = context.get(id) instanceof Tally stored ? stored : new Tally();
        int before = tally.counts.size();
        tally.counts.merge(
                value, (long) change, (count, more) -> count + more == 0 ? null : count + more);
        if (tally.counts.isEmpty()) {
            context.remove(id);
        } else {
            context.put(id, tally);
        }
        return tally.counts.size() - before;
    }

    @Override
    public long due() {
        return Time.END;
    }

    @Override
    public long weight() {
        return 96L + 64L * counts.size() + Values.weight(counts.keySet().toArray());
    }

    @Override
    public void write(BytesOut out) {
        out.writeLong(counts.size());
        counts.forEach(
                (value, count) -> {
                    out.writeValue(value);
                    out.writeLong(count);
                });
    }

    static Tally read(BytesIn in) {
        Tally tally = new Tally();
        for (int left = in.readInt(); left > 0; left--) {
            tally.counts.put(in.readPresentValue(), in.readLong());
        }
        return tally;
    }
}
