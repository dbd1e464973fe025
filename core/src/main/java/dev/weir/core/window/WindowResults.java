package dev.weir.core.window;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.rule.Change;
import dev.weir.core.rule.KeyContext;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The result row of every kind of window: key, bounds, aggregates, change and revision. */
public record WindowResults(Aggregates aggregates) implements SlicedWindows.Listener, Serializable {

    public Schema columns(Schema key) {
        return key.plus("window_start", Type.TIMESTAMP)
                .plus("window_end", Type.TIMESTAMP)
                .plus(aggregates.columns())
                .plus(Change.COLUMNS);
    }

    @Override
    public void onResult(
            long start, long end, Accumulator[] totals, long revision, KeyContext context) {
        context.emit(Change.upsert(row(start, end, totals, context), revision));
    }

    void delete(long start, long end, Accumulator[] totals, long revision, KeyContext context) {
        context.emit(Change.delete(row(start, end, totals, context), revision));
    }

    private @Nullable Object[] row(long start, long end, Accumulator[] totals, KeyContext context) {
        int keySize = context.key().values().length;
        @Nullable Object[] row = context.key().startRow(2 + totals.length + Change.COLUMNS.size());
        row[keySize] = start;
        row[keySize + 1] = end;
        aggregates.export(totals, row, keySize + 2, context);
        return row;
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
