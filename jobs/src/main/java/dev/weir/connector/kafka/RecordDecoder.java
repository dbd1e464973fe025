package dev.weir.connector.kafka;

import dev.weir.connector.Feed;
import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.format.EventMaker;
import dev.weir.format.Layout;
import dev.weir.format.json.JsonDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes a topic's records. */
final class RecordDecoder {

    private final Layout layout;

    private final Feed.Reading reading;
    private final JsonDecoder json;
    private final Map<Integer, EventMaker> partitions = new HashMap<>();

    RecordDecoder(Layout layout, Feed.Reading reading) {
        this.layout = layout;

        this.reading = reading;
        // Nothing is learnt from other records: what a restored job has seen would differ.
        this.json = new JsonDecoder(layout, new FormatHints(false));
    }

    Event decode(ConsumerRecord<byte[], byte[]> record) {
        EventMaker events =
                partitions.computeIfAbsent(
                        record.partition(),
                        partition -> new EventMaker(layout, partition, reading.keepRaw()));
        byte[] value = record.value();
        try {
            if (value == null) {
                return events.tombstone(
                        record.offset(),
                        record.timestamp(),
                        withKey(new Object[layout.fields().size()], record.key()));
            }
            // Without a time column, the broker's time paces emit-every and decides nothing else.
            long time =
                    layout.hasTime() ? 0 : Math.min(record.timestamp(), System.currentTimeMillis());
            return events.row(
                    record.offset(),
                    withKey(json.decode(value, textStart(value), value.length), record.key()),
                    time,
                    value,
                    0,
                    value.length);
        } catch (BadValue e) {
            byte[] raw =
                    value != null ? value : Objects.requireNonNullElse(record.key(), new byte[0]);
            return events.rejected(record.offset(), e.reason(), raw, 0, raw.length);
        }
    }

    private static int textStart(byte[] value) {
        return value.length >= 3
                        && value[0] == (byte) 0xEF
                        && value[1] == (byte) 0xBB
                        && value[2] == (byte) 0xBF
                ? 3
                : 0;
    }

    /** A table's key columns come from the record's key where the value lacks them. */
    private @Nullable Object[] withKey(@Nullable Object[] values, byte @Nullable [] key)
            throws BadValue {
        int[] columns = reading.tableKey();
        if (columns != null
                && key != null
                && Arrays.stream(columns).anyMatch(column -> values[column] == null)) {
            @Nullable Object[] keyValues = json.decodeKey(key, columns);
            for (int column : columns) {
                values[column] = values[column] != null ? values[column] : keyValues[column];
            }
        }
        return values;
    }
}
