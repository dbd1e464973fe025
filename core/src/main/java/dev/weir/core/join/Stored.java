package dev.weir.core.join;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.rule.Timeline;

/** A row in a join's state. It is settled once it can no longer be called unmatched. */
final class Stored {

    static final Timeline.Items<Stored> ITEMS =
            new Timeline.Items<>() {
                @Override
                public long time(Stored stored) {
                    return stored.row.time();
                }

                @Override
                public long weight(Stored stored) {
                    return 28L + stored.row.weight();
                }

                @Override
                public void write(Stored stored, BytesOut out) {
                    stored.row.write(out);
                    out.writeBoolean(stored.settled);
                }

                @Override
                public Stored read(BytesIn in) {
                    return new Stored(Event.read(in), in.readBoolean());
                }
            };

    final Event row;
    boolean settled;

    Stored(Event row, boolean settled) {
        this.row = row;
        this.settled = settled;
    }
}
