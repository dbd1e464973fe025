package dev.weir.core.row;

import org.jspecify.annotations.Nullable;

/**
 * A value with its row's place in an order: by a time, then by position.
 *
 * @param place null for a row of an input, whose partition and offset say it all
 */
public record Placed(
        long time, int partition, long offset, @Nullable Identity place, @Nullable Object value)
        implements Comparable<Placed> {

    /** Stored as the partition when a place follows. */
    public static final int HAS_PLACE = -1;

    public static Placed at(long time, Event row, @Nullable Object value) {
        return row.lane() == 0 && row.identity() == null && row.spot() == null
                ? new Placed(time, row.partition(), row.offset(), null, value)
                : new Placed(time, HAS_PLACE, 0, Identity.placeOf(row), value);
    }

    @Override
    public int compareTo(Placed other) {
        if (time != other.time) {
            return Long.compare(time, other.time);
        }
        if (place != null || other.place != null) {
            return fullPlace().compareTo(other.fullPlace());
        }
        return partition != other.partition
                ? Integer.compare(partition, other.partition)
                : Long.compare(offset, other.offset);
    }

    private Identity fullPlace() {
        return place != null ? place : Identity.of(new Object[] {0L, (long) partition, offset});
    }

    public int weight() {
        return 48 + Values.weight(value) + (place == null ? 0 : place.weight());
    }

    public void write(BytesOut out) {
        out.writeLong(time);
        out.writeLong(partition);
        out.writeLong(offset);
        if (place != null) {
            place.write(out);
        }
        out.writeValue(value);
    }

    public static Placed read(BytesIn in) {
        long time = in.readLong();
        int partition = in.readInt();
        long offset = in.readLong();
        return new Placed(
                time,
                partition,
                offset,
                partition == HAS_PLACE ? Identity.read(in) : null,
                in.readValue());
    }
}
