package dev.weir.core.running;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.Page;
import org.jspecify.annotations.Nullable;

/** One key's running aggregates. */
final class Totals implements Page {

    private static final @Nullable Object[] NOTHING = {};

    final Accumulator[] scalars;
    final PagedCollection[] collections;
    @Nullable Object[] kept = NOTHING;
    long newest = Time.NONE;
    long revision;
    long expires = Time.END;

    /** When a change that has not been sent is to leave, or {@link Time#END} if there is none. */
    long sendAt = Time.END;

    Totals(Accumulator[] scalars, PagedCollection[] collections) {
        this.scalars = scalars;
        this.collections = collections;
    }

    @Override
    public long due() {
        return Math.min(expires, sendAt);
    }

    @Override
    public long weight() {
        return 64 + Aggregates.weight(scalars) + Values.weight(kept) + 200L * collections.length;
    }

    @Override
    public void write(BytesOut out) {
        Aggregates.write(scalars, out);
        for (PagedCollection collection : collections) {
            collection.write(out);
        }
        out.writeValues(kept);
        out.writeLong(newest);
        out.writeLong(revision);
        out.writeLong(Time.END - expires);
        out.writeLong(Time.END - sendAt);
    }

    /** Reads what follows the scalars, with the collections in their stored order. */
    void readRest(PagedCollection[] stored, BytesIn in) {
        for (PagedCollection collection : stored) {
            collection.read(in);
        }
        kept = in.readValues();
        newest = in.readLong();
        revision = in.readLong();
        expires = Time.END - in.readLong();
        sendAt = Time.END - in.readLong();
    }
}
