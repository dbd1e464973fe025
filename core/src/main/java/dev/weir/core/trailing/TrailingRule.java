package dev.weir.core.trailing;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.aggregate.Aggregator;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends each row with the aggregates of its frame. It must be given each key's rows in the order of
 * their times. A row costs the logarithm of its frame's size.
 *
 * <p>Over 10 min, the frame of a row at 10:10 has every row from 10:00 to 10:10, both included,
 * also those of 10:10 that come after it. So it leaves when the watermark passes its time.
 */
public final class TrailingRule implements Rule<Event> {
    private static final long serialVersionUID = 1;
    private static final long FRAME = 0;

    /**
     * How far a frame reaches back.
     *
     * @param rows how many it has at most; 0 if it goes by time
     * @param millis the time that it spans, or else how long a key is kept after its newest row
     */
    public record Extent(long rows, long millis) implements Serializable {}

    private final int[] key;
    private final int width;
    private final Extent extent;
    private final Aggregates all;
    private final Aggregates merged;

    /** {@code width} is the number of a row's own columns, after which its arguments may follow. */
    public TrailingRule(int[] key, int width, Extent extent, Aggregates aggregates) {
        this.key = key;
        this.width = width;
        this.extent = extent;
        this.all = aggregates;
        this.merged =
                aggregates.only(
                        aggregate ->
                                !isTallied(aggregate)
                                        && aggregate.function() != Aggregator.PREVIOUS);
    }

    private static boolean isTallied(Aggregate aggregate) {
        return aggregate.function() == Aggregator.COUNT_DISTINCT
                || aggregate.function() == Aggregator.APPROX_COUNT_DISTINCT;
    }

    @Override
    public Key keyOf(Event row) {
        return Key.of(row, key);
    }

    @Override
    public void onInput(Event row, KeyContext context) {
        context.use(row);
        Frame frame =
                context.get(FRAME) instanceof Frame stored && advance(stored, row.time(), context)
                        ? stored
                        : newFrame();
        frame.add(row.stored(row.time(), row.values()), merged, context);
        tally(frame, row, 1, context);
        while (extent.rows > 0
                ? frame.next - frame.first > extent.rows
                : frame.row(frame.first, context).time() < row.time() - extent.millis) {
            dropFirst(frame, context);
        }
        if (extent.rows > 0) {
            sendWaiting(frame, context);
        }
        store(frame, context);
    }

    private Frame newFrame() {
        Frame frame = new Frame();
        frame.distinct = new long[all.size()];
        return frame;
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        if (advance((Frame) page, now, context)) {
            store((Frame) page, context);
        }
    }

    /** Does what is due once no row before a time can come. False if that deleted the key. */
    private boolean advance(Frame frame, long time, KeyContext context) {
        if (time > frame.newest) {
            sendWaiting(frame, context);
        }
        if (time < Time.passing(frame.newest, extent.millis)) {
            return true;
        }
        while (frame.first < frame.next) {
            dropFirst(frame, context);
        }
        frame.free(context);
        context.remove(FRAME);
        return false;
    }

    private void store(Frame frame, KeyContext context) {
        frame.due = Time.passing(frame.newest, frame.sent < frame.next ? 0 : extent.millis);
        context.put(FRAME, frame);
    }

    private void dropFirst(Frame frame, KeyContext context) {
        tally(frame, frame.row(frame.first, context), -1, context);
        frame.dropFirst(context);
    }

    private void tally(Frame frame, Event row, int change, KeyContext context) {
        for (int i = 0; i < all.size(); i++) {
            Object value = isTallied(all.get(i)) ? row.value(all.get(i).column()) : null;
            if (value != null) {
                frame.distinct[i] += Tally.count(i, value, change, context);
            }
        }
    }

    private void sendWaiting(Frame frame, KeyContext context) {
        if (frame.sent == frame.next) {
            return;
        }
        @Nullable Object[] totals = new Object[merged.size()];
        merged.export(frame.totals(merged, context), totals, 0, context);
        for (; frame.sent < frame.next; frame.sent++) {
            Event row = frame.row(frame.sent, context);
            @Nullable Object[] values = Arrays.copyOf(row.values(), width + all.size());
            for (int i = 0, next = 0; i < all.size(); i++) {
                if (all.get(i).function() == Aggregator.PREVIOUS) {
                    values[width + i] =
                            frame.sent == frame.first
                                    ? null
                                    : frame.row(frame.sent - 1, context).value(all.get(i).column());
                } else {
                    values[width + i] =
                            isTallied(all.get(i)) ? (Object) frame.distinct[i] : totals[next++];
                }
            }
            context.emit(Event.joined(row, null, row.time(), values));
        }
    }

    @Override
    public Page read(long id, BytesIn in) {
        return id >= Page.FIRST_PART ? Tally.read(in) : Frame.read(id, in, merged);
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        return page instanceof Frame frame
                ? List.of(
                        "a frame of "
                                + (frame.next - frame.first)
                                + " rows, the newest of "
                                + Time.format(frame.newest, zone))
                : List.of();
    }
}
