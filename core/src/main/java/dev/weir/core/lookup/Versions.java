package dev.weir.core.lookup;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Placed;
import dev.weir.core.row.Time;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Timeline;
import org.jspecify.annotations.Nullable;

/** One key's versions, by the time from which each holds. A deleted version has no values. */
final class Versions implements Page {
    static final Timeline.Items<Placed> ITEMS =
            new Timeline.Items<>() {
                @Override
                public long time(Placed version) {
                    return version.time();
                }

                @Override
                public long weight(Placed version) {
                    return version.weight();
                }

                @Override
                public void write(Placed version, BytesOut out) {
                    version.write(out);
                }

                @Override
                public Placed read(BytesIn in) {
                    return Placed.read(in);
                }
            };

    /** Stored in front, where no timeline starts with it, if the two times follow. */
    private static final long FALLS_DUE = Long.MIN_VALUE;

    final Timeline<Placed> byTime = new Timeline<>(ITEMS);
    long due = Time.END;

    /** No row before this time can be given its version any more. */
    long freedBefore = Time.NONE;

    /** Adds a version, and gives the one of the same time that it replaces. */
    @Nullable Placed put(Placed version, KeyContext context) {
        Placed before = byTime.floor(version.time(), context);
        if (before != null && before.time() == version.time()) {
            byTime.replace(version, context);
            return before;
        }
        byTime.add(version, 0, context);
        return null;
    }

    @Override
    public long due() {
        return due;
    }

    @Override
    public long weight() {
        return 24 + byTime.weight();
    }

    @Override
    public void write(BytesOut out) {
        if (due != Time.END || freedBefore != Time.NONE) {
            out.writeLong(FALLS_DUE);
            out.writeLong(due);
            out.writeLong(freedBefore);
        }
        byTime.write(out);
    }

    static Versions read(BytesIn in) {
        Versions versions = new Versions();
        long first = in.readLong();
        if (first == FALLS_DUE) {
            versions.due = in.readLong();
            versions.freedBefore = in.readLong();
            first = in.readLong();
        }
        versions.byTime.read(first, in);
        return versions;
    }
}
