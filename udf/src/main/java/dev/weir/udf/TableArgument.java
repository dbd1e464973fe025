package dev.weir.udf;

import dev.weir.core.row.Column;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * A table that a function was given, cut down to the columns that its rule can hold.
 *
 * @param places where each of those columns is in the table
 * @param key the PARTITION BY columns, among those columns
 * @param time where the time is in the table, and likewise {@code stamp}, which is -1 if absent
 * @param rowType a whole row, as it is reported when it is late
 */
record TableArgument(
        List<SqlColumn> columns,
        int[] places,
        int[] key,
        int[] partitionBy,
        int time,
        int stamp,
        DataType rowType)
        implements Serializable {

    Schema schema() {
        return new Schema(
                columns.stream().map(column -> new Column(column.name(), column.type())).toList());
    }

    SqlColumn timeColumn() {
        return columns.get(Arrays.binarySearch(places, time));
    }

    /** The columns that are neither the key nor the stamp. */
    int[] rest() {
        return IntStream.range(0, places.length)
                .filter(i -> places[i] != stamp && Arrays.binarySearch(key, i) < 0)
                .toArray();
    }

    TableArgument onlyRest() {
        return new TableArgument(
                Arrays.stream(rest()).mapToObj(columns::get).toList(),
                Arrays.stream(rest()).map(i -> places[i]).toArray(),
                new int[0],
                partitionBy,
                time,
                stamp,
                rowType);
    }

    boolean hasNullKey(Row row) {
        return Arrays.stream(partitionBy).anyMatch(column -> row.getField(column) == null);
    }

    /** Null if the row has no time. */
    @Nullable Event event(int input, long sequence, Row row) {
        if (!(SqlColumn.toCore(row.getField(time)) instanceof Long millis)) {
            return null;
        }
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < places.length; i++) {
            values[i] = SqlColumn.toCore(row.getField(places[i]));
        }
        Long watermark = stamp < 0 ? null : (Long) SqlColumn.toCore(row.getField(stamp));
        return Event.row(input, 0, sequence, millis, KeyState.fromFlink(watermark), values);
    }
}
