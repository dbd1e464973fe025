package dev.weir.core.window;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;

/** What crosses the shuffle to a window on a grid. */
public sealed interface WindowInput {

    /** A row that must be judged alone, because one of its windows may have left. */
    record Single(Event row) implements WindowInput {}

    /**
     * The totals of one key's rows that were on time for the same range of windows.
     *
     * @param unmatched how many of the rows a lookup found no partner for
     */
    record Partial(
            Key key, long first, long last, int origin, long rows, long unmatched, byte[] totals)
            implements WindowInput {}

    default void write(BytesOut out) {
        out.writeBoolean(this instanceof Single);
        if (this instanceof Single single) {
            single.row.write(out);
        } else if (this instanceof Partial partial) {
            out.writeValues(partial.key.values());
            out.writeLong(partial.first);
            out.writeLong(partial.last);
            out.writeLong(partial.origin);
            out.writeLong(partial.rows);
            out.writeLong(partial.unmatched);
            out.writeBytes(partial.totals);
        }
    }

    static WindowInput read(BytesIn in) {
        if (in.readBoolean()) {
            return new Single(Event.read(in));
        }
        return new Partial(
                new Key(in.readValues()),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readBytes());
    }
}
