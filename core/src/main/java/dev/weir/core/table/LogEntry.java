package dev.weir.core.table;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a record does to its input's table. From the source to the {@link TableRule}, it travels
 * after the row's columns.
 *
 * @param order its place in the database's log, or 0 if that is not known
 * @param otherKey the key that a delete moves its row to, or that an update takes it from; null for
 *     none
 */
public record LogEntry(Op op, long order, @Nullable Key otherKey) {

    /** The order is a stored format. */
    public enum Op {
        PUT,
        /** The second half of a key change, whose first is a delete with the same {@code order}. */
        PUT_MOVED,
        DELETE,
        TRUNCATE
    }

    public @Nullable Object[] appendTo(@Nullable Object[] row) {
        return Values.concat(
                row,
                new Object[] {
                    Arrays.asList(
                            (long) op.ordinal(),
                            order,
                            otherKey == null ? null : Arrays.asList(otherKey.values()))
                });
    }

    static LogEntry of(Event record) {
        List<?> parts = (List<?>) requireNonNull(record.value(record.values().length - 1));
        return new LogEntry(
                Op.values()[((Long) parts.get(0)).intValue()],
                (Long) parts.get(1),
                parts.get(2) instanceof List<?> key ? new Key(key.toArray()) : null);
    }

    /** A copy of the columns before it. */
    static @Nullable Object[] rowOf(Event record) {
        return Arrays.copyOf(record.values(), record.values().length - 1);
    }
}
