package dev.weir.core.table;

import static java.util.Objects.requireNonNullElse;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Change;
import dev.weir.core.row.Event;
import dev.weir.core.row.Identity;
import dev.weir.core.row.Key;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.AllKeys;
import dev.weir.core.rule.Figure;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table of an input's records, each with its {@link LogEntry}. A record replaces or deletes
 * its key's row. A delete leaves with the values that were stored, since a database's log may have
 * invented those in the record.
 *
 * <p>A key change is a delete and a create, which may lie in two partitions. If the create lacks
 * {@link Unchanged} values, the deleted row is handed over to it, and its key's records wait until
 * that has happened.
 *
 * @param alone whether one subtask has all keys, as truncates and such key changes need
 * @param onePartition whether all records have one order, as those of files do
 */
public record TableRule(Schema columns, int[] key, boolean alone, boolean onePartition)
        implements Rule<Event> {

    private static final long ROW = 0;
    private static final long HANDOVER = 1;
    private static final long TRUNCATE = 2;
    private static final long WAITING = 3;

    /** Has the last truncate, and the last deleted row that named no new key. */
    private static final Key WHOLE_TABLE = new Key(new Object[0]);

    private static final long AT_THE_END = Time.END - 1;

    /** A row and the record that last wrote it. One that is only handed over falls due. */
    private record Row(
            @Nullable Object[] values,
            long revision,
            long time,
            Object partition,
            long order,
            long due)
            implements Page {
        Row handedOverAt(long newOrder) {
            return new Row(values, revision, time, partition, newOrder, AT_THE_END);
        }

        @Override
        public long weight() {
            return 80L + Values.weight(values);
        }

        @Override
        public void write(BytesOut out) {
            out.writeValues(values);
            out.writeLong(revision);
            out.writeLong(time);
            out.writeValue(partition);
            out.writeLong(order);
            out.writeLong(Time.END - due);
        }
    }

    private record Waiting(List<Event> records) implements Page {
        @Override
        public long due() {
            return AT_THE_END;
        }

        @Override
        public long weight() {
            return 64L + (long) records.size() * records.get(0).weight();
        }

        @Override
        public void write(BytesOut out) {
            out.writeList(records, Event::write);
        }
    }

    @Override
    public Key keyOf(Event record) {
        return Key.of(record, key);
    }

    @Override
    public void onInput(Event record, KeyContext context) {
        LogEntry entry = LogEntry.of(record);
        if (entry.op() == LogEntry.Op.TRUNCATE) {
            truncate(record, entry, (AllKeys) context);
        } else if (alone && !onePartition && context.get(WAITING) instanceof Waiting waiting) {
            waiting.records.add(record);
            context.put(WAITING, waiting);
        } else if (entry.op() == LogEntry.Op.DELETE) {
            delete(record, entry, context);
        } else {
            put(record, entry, context);
        }
    }

    private Object partitionOf(Event record) {
        return onePartition ? 0L : record.partitionName();
    }

    private void put(Event record, LogEntry entry, KeyContext context) {
        Row truncate = alone && !onePartition ? under(WHOLE_TABLE, TRUNCATE, context) : null;
        if (truncate != null
                && entry.order() <= truncate.order
                && !partitionOf(record).equals(truncate.partition)) {
            context.settle(record, Figure.FILTERED);
            return;
        }
        Row stored = (Row) context.get(ROW);
        @Nullable Object[] values = LogEntry.rowOf(record);
        Row earlier = Unchanged.in(values) < 0 ? null : earlier(stored, entry, context);
        if (earlier != null) {
            Unchanged.fill(values, earlier.values);
        } else if (Unchanged.in(values) >= 0) {
            awaitOrReject(record, entry, context);
            return;
        }
        if (entry.op() == LogEntry.Op.PUT_MOVED) {
            context.remove(HANDOVER);
        }
        if (stored != null && !stored.partition.equals(partitionOf(record))) {
            context.warn(
                    "a key of a table has records in several partitions, which have no order; have the producer key them by the primary-key");
        }
        context.use(record);
        if (entry.otherKey() != null) {
            ((AllKeys) context).visit(entry.otherKey(), () -> remove(record, context));
        }
        Row row =
                new Row(
                        values,
                        stored == null ? 1 : stored.revision + 1,
                        record.time(),
                        partitionOf(record),
                        entry.order(),
                        Time.END);
        context.put(ROW, row);
        send(record, row, Change.upsert(row.revision), row.revision, context);
    }

    /** The row whose long values a record leaves unchanged. */
    private @Nullable Row earlier(@Nullable Row stored, LogEntry entry, KeyContext context) {
        if (stored != null || !alone) {
            return stored;
        }
        if (entry.otherKey() != null) {
            return under(entry.otherKey(), ROW, context);
        }
        Row deleted =
                under(
                        entry.op() == LogEntry.Op.PUT_MOVED ? context.key() : WHOLE_TABLE,
                        HANDOVER,
                        context);
        return deleted != null && deleted.order == entry.order() ? deleted : null;
    }

    private void awaitOrReject(Event record, LogEntry entry, KeyContext context) {
        if (entry.op() == LogEntry.Op.PUT_MOVED && alone && !onePartition) {
            context.warn(
                    "a key change was read before the delete of its old key, and waited for that row's unchanged values");
            context.put(WAITING, new Waiting(new ArrayList<>(List.of(record))));
        } else {
            rejectIncomplete(record, context);
        }
    }

    private void rejectIncomplete(Event record, KeyContext context) {
        context.reject(
                record,
                columns.name(Unchanged.in(LogEntry.rowOf(record)))
                        + ": Debezium left the value out as unchanged, and the input has no earlier row with it; set REPLICA IDENTITY FULL on the table, or read from a snapshot on");
    }

    private void delete(Event record, LogEntry entry, KeyContext context) {
        Row deleted = remove(record, context);
        if (deleted != null) {
            context.use(record);
        } else if (context.key().hasNull()) {
            context.reject(
                    record,
                    "it is a delete without a value for "
                            + String.join(", ", columns.select(key).names())
                            + "; the primary-key must be what the producer keys its records by");
        } else {
            context.settle(record, Figure.FILTERED);
        }
        if (alone && (deleted != null || entry.otherKey() != null)) {
            ((AllKeys) context)
                    .visit(
                            requireNonNullElse(entry.otherKey(), WHOLE_TABLE),
                            () -> handOver(deleted, entry.order(), context));
        }
    }

    private void handOver(@Nullable Row deleted, long order, KeyContext context) {
        boolean unneeded = context.get(ROW) instanceof Row created && created.order >= order;
        if (deleted != null && !unneeded) {
            context.put(HANDOVER, deleted.handedOverAt(order));
        }
        if (context.get(WAITING) instanceof Waiting waiting
                && LogEntry.of(waiting.records.get(0)).order() == order) {
            release(waiting, deleted != null && !unneeded, context);
        }
    }

    private void release(Waiting waiting, boolean handedOver, KeyContext context) {
        context.remove(WAITING);
        if (!handedOver) {
            rejectIncomplete(waiting.records.remove(0), context);
        }
        waiting.records.forEach(record -> onInput(record, context));
    }

    /** Deletes the row of the context's key, and gives it. */
    private static @Nullable Row remove(Event cause, KeyContext context) {
        Row row = (Row) context.get(ROW);
        if (row != null) {
            context.remove(ROW);
            send(cause, row, Change.DELETE, row.revision + 1, context);
        }
        return row;
    }

    /**
     * Rows of other partitions may have been written after it, and others that were written before
     * it may still come.
     */
    private void truncate(Event record, LogEntry entry, AllKeys context) {
        context.use(record);
        Object partition = partitionOf(record);
        context.visitAll(
                () -> {
                    if (context.get(ROW) instanceof Row row
                            && (row.partition.equals(partition) || row.order <= entry.order())) {
                        remove(record, context);
                    }
                });
        context.visit(
                WHOLE_TABLE,
                () -> {
                    if (!(context.get(TRUNCATE) instanceof Row last)
                            || last.order < entry.order()) {
                        context.put(
                                TRUNCATE,
                                new Row(new Object[0], 0, 0, partition, entry.order(), AT_THE_END));
                    }
                });
    }

    private static @Nullable Row under(Key other, long id, KeyContext context) {
        @Nullable Row[] found = {null};
        ((AllKeys) context).visit(other, () -> found[0] = (Row) context.get(id));
        return found[0];
    }

    /**
     * A change keeps its record's time, by which a lookup picks versions; its stamp is never before
     * that.
     */
    private static void send(
            Event cause, Row row, Change change, long revision, KeyContext context) {
        long time = Math.max(cause.time(), row.time);
        context.emit(
                Event.changed(
                                Identity.of(context.key().values()),
                                time,
                                row.values,
                                change,
                                revision)
                        .withStamp(
                                Math.max(
                                        time,
                                        context.ended() ? cause.stamp() : context.stampOf(cause))));
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        if (page instanceof Waiting waiting) {
            release(waiting, false, context);
        } else {
            context.remove(id);
        }
    }

    @Override
    public Page read(long id, BytesIn in) {
        return id == WAITING
                ? new Waiting(in.readList(Event::read))
                : new Row(
                        in.readValues(),
                        in.readLong(),
                        in.readLong(),
                        in.readPresentValue(),
                        in.readLong(),
                        Time.END - in.readLong());
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        if (page instanceof Waiting waiting) {
            return List.of(
                    waiting.records.size() + " records that wait for the delete of an old key");
        }
        Row row = (Row) page;
        return List.of(
                id == TRUNCATE
                        ? "truncated at " + row.order
                        : Arrays.toString(row.values)
                                + (id == ROW
                                        ? " revision=" + row.revision
                                        : ", deleted, for a key change"));
    }
}
