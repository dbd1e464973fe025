package dev.weir.core.rule;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;

/** One row that waits, in a page of its own, for a watermark. */
public record DueRow(Event row, long due) implements Page {
    @Override
    public long weight() {
        return 24L + row.weight();
    }

    @Override
    public void write(BytesOut out) {
        row.write(out);
        out.writeLong(due);
    }

    public static DueRow read(BytesIn in) {
        return new DueRow(Event.read(in), in.readLong());
    }
}
