package dev.weir.core.row;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One record of an input. Nothing changes its values once it is made.
 *
 * @param input the input's number in the job
 * @param partition the Kafka partition, or the file's number in name order
 * @param offset the Kafka offset, or the line
 * @param stamp its partition's watermark just before it
 * @param raw the record as read; kept only if it is rejected or a later step could reject it
 * @param reason why it is rejected
 */
public record Event(
        int input,
        int partition,
        long offset,
        long time,
        long stamp,
        @Nullable Object[] values,
        Status status,
        byte @Nullable [] raw,
        @Nullable String reason) {

    /** What is known of a record before its fate is counted. The order is a stored format. */
    public enum Status {
        ROW,
        /** A row that a lookup found no partner for. */
        UNMATCHED,
        /** A Kafka record without a value. */
        TOMBSTONE,
        REJECTED
    }

    /** Breaks ties in event time. */
    public static final Comparator<Event> BY_POSITION =
            Comparator.comparingInt(Event::partition).thenComparingLong(Event::offset);

    private static final Status[] STATUSES = Status.values();

    public static Event row(
            int input,
            int partition,
            long offset,
            long time,
            long stamp,
            @Nullable Object[] values) {
        return new Event(input, partition, offset, time, stamp, values, Status.ROW, null, null);
    }

    public @Nullable Object value(int column) {
        return values[column];
    }

    /** Whether it is a row, and so has a time that moves the watermark. */
    public boolean isRow() {
        return status == Status.ROW || status == Status.UNMATCHED;
    }

    public Event withStamp(long newStamp) {
        return newStamp == stamp
                ? this
                : new Event(input, partition, offset, time, newStamp, values, status, raw, reason);
    }

    public Event withValues(@Nullable Object[] newValues) {
        return new Event(input, partition, offset, time, stamp, newValues, status, raw, reason);
    }

    public Event withStatus(Status newStatus) {
        return new Event(input, partition, offset, time, stamp, values, newStatus, raw, reason);
    }

    public Event rejected(String why) {
        return new Event(input, partition, offset, time, stamp, values, Status.REJECTED, raw, why);
    }

    /** Roughly the bytes that it takes on the heap. */
    public int weight() {
        return 64 + Values.weight(values) + (raw == null ? 0 : raw.length);
    }

    public void write(BytesOut out) {
        boolean annotated = raw != null || reason != null;
        out.writeLong(input);
        out.writeLong(partition);
        out.writeLong(offset);
        out.writeLong(time);
        out.writeLong(time - stamp);
        out.writeValues(values);
        out.writeLong(status.ordinal() * 2L + (annotated ? 1 : 0));
        if (annotated) {
            out.writeValue(raw);
            out.writeValue(reason);
        }
    }

    public static Event read(BytesIn in) {
        int input = in.readInt();
        int partition = in.readInt();
        long offset = in.readLong();
        long time = in.readLong();
        long stamp = time - in.readLong();
        @Nullable Object[] values = in.readValues();
        int flags = in.readInt();
        boolean annotated = flags % 2 == 1;
        byte[] raw = annotated ? (byte[]) in.readValue() : null;
        String reason = annotated ? (String) in.readValue() : null;
        return new Event(
                input, partition, offset, time, stamp, values, STATUSES[flags / 2], raw, reason);
    }
}
