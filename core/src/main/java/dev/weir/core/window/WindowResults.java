package dev.weir.core.window;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Change;
import dev.weir.core.row.Event;
import dev.weir.core.row.Identity;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.rule.KeyContext;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The result row of every kind of window: key, bounds and aggregates.
 *
 * @param beforeEnd how long before its window's end a result's time is
 * @param marksFinal whether the row ends with the column {@code final}
 */
public record WindowResults(
        Aggregates aggregates, long beforeEnd, boolean revisable, boolean marksFinal)
        implements SlicedWindows.Listener, Serializable {

    public static Schema columns(Schema key, Aggregates aggregates) {
        return key.plus("window_start", Type.TIMESTAMP)
                .plus("window_end", Type.TIMESTAMP)
                .plus(aggregates.columns());
    }

    @Override
    public void onResult(
            long start, long end, Accumulator[] totals, long revision, KeyContext context) {
        context.emit(
                result(
                        start,
                        end,
                        totals,
                        true,
                        revisable ? Change.upsert(revision) : Change.APPEND,
                        revisable ? revision : 0,
                        context));
    }

    @Override
    public void onProvisional(
            long start,
            long end,
            Accumulator[] totals,
            long revision,
            long cause,
            KeyContext context) {
        context.emit(
                result(start, end, totals, false, Change.upsert(revision), revision, context)
                        .withStamp(Math.min(cause, end - beforeEnd)));
    }

    void delete(long start, long end, Accumulator[] totals, long revision, KeyContext context) {
        context.emit(result(start, end, totals, false, Change.DELETE, revision, context));
    }

    private Event result(
            long start,
            long end,
            Accumulator[] totals,
            boolean isFinal,
            Change change,
            long revision,
            KeyContext context) {
        int keySize = context.key().values().length;
        @Nullable Object[] row = context.key().startRow(2 + totals.length + (marksFinal ? 1 : 0));
        if (marksFinal) {
            row[row.length - 1] = isFinal;
        }
        row[keySize] = start;
        row[keySize + 1] = end;
        aggregates.export(totals, row, keySize + 2, context);
        return Event.changed(
                Identity.of(Arrays.copyOf(row, keySize + 2)),
                end - beforeEnd,
                row,
                change,
                revision);
    }

    static String describe(long start, long end, String totals, boolean sent, ZoneId zone) {
        return Time.format(start, zone)
                + " to "
                + Time.format(end, zone)
                + " "
                + totals
                + (sent ? " (sent)" : "");
    }
}
