package dev.weir.core.row;

import org.jspecify.annotations.Nullable;

/** A value with its row's place in an order: by a time, then by position. */
public record Placed(long time, int partition, long offset, @Nullable Object value)
        implements Comparable<Placed> {

    public static Placed at(long time, Event row, @Nullable Object value) {
        return new Placed(time, row.partition(), row.offset(), value);
    }

    @Override
    public int compareTo(Placed other) {
        if (time != other.time) {
            return Long.compare(time, other.time);
        }
        return partition != other.partition
                ? Integer.compare(partition, other.partition)
                : Long.compare(offset, other.offset);
    }

    public int weight() {
        return 48 + Values.weight(value);
    }

    public void write(BytesOut out) {
        out.writeLong(time);
        out.writeLong(partition);
        out.writeLong(offset);
        out.writeValue(value);
    }

    public static Placed read(BytesIn in) {
        return new Placed(in.readLong(), in.readInt(), in.readLong(), in.readValue());
    }
}
