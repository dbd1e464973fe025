package dev.weir.format;

import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the event for a record of one partition: a row with its time checked, or a rejection. */
public final class EventMaker {

    /** The largest record. Larger ones are rejected, and their start is kept as the raw text. */
    public static final int MAX_RECORD_BYTES = 8 << 20;

    public static final String TOO_LARGE =
            "the record is larger than the limit of 8 MiB; only its start is shown";

    private static final int SHOWN_OF_TOO_LARGE = 4096;
    private static final @Nullable Object[] NO_VALUES = {};

    private final Layout layout;

    private final int partition;
    private final boolean keepRaw;
    private final boolean timeIsDate;

    /** The clock plus max-future when last read. It is read again only for a time beyond this. */
    private long latest = Long.MIN_VALUE;

    public EventMaker(Layout layout, int partition, boolean keepRaw) {
        this.layout = layout;

        this.partition = partition;
        this.keepRaw = keepRaw;
        this.timeIsDate =
                layout.hasTime() && layout.fields().get(layout.time()).type().equals(Type.DATE);
    }

    /** A row. Without a time column it gets {@code defaultTime}. */
    public Event row(
            long offset,
            @Nullable Object[] values,
            long defaultTime,
            byte[] bytes,
            int start,
            int end)
            throws BadValue {
        long time = layout.hasTime() ? timeOf(values) : defaultTime;
        byte[] raw = keepRaw ? Arrays.copyOfRange(bytes, start, end) : null;
        return Event.record(partition, offset, time, values, Event.Status.ROW, raw);
    }

    public Event rejected(long offset, String reason, byte[] bytes, int start, int end) {
        byte[] raw =
                Arrays.copyOfRange(
                        bytes,
                        start,
                        reason.equals(TOO_LARGE) ? Math.min(end, start + SHOWN_OF_TOO_LARGE) : end);
        return Event.record(partition, offset, 0, NO_VALUES, Event.Status.REJECTED, raw)
                .rejected(reason);
    }

    public Event tombstone(long offset, long time, @Nullable Object[] keyValues) {
        return Event.record(partition, offset, time, keyValues, Event.Status.TOMBSTONE, null);
    }

    private long timeOf(@Nullable Object[] values) throws BadValue {
        if (!(values[layout.time()] instanceof Long value)) {
            throw layout.inColumn(layout.time(), new BadValue("the row has no time"));
        }
        long time =
                timeIsDate
                        ? LocalDate.ofEpochDay(value)
                                .atStartOfDay(layout.zone())
                                .toInstant()
                                .toEpochMilli()
                        : value;
        if (time > latest) {
            latest = System.currentTimeMillis() + layout.maxFuture();
            if (time > latest) {
                throw layout.inColumn(
                        layout.time(),
                        BadValue.of(
                                Time.format(time, layout.zone()),
                                "is more than "
                                        + Durations.text(layout.maxFuture())
                                        + " in the future; if that is right, raise max-future"));
            }
        }
        return time;
    }
}
