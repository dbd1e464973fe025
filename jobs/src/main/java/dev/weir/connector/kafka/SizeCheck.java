package dev.weir.connector.kafka;

import dev.weir.connector.Destination;
import dev.weir.core.row.Change;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.format.OutputSchema;
import dev.weir.runtime.Delivery;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Keeps a record that is too large from the producer, which would fail on it at every restart. */
record SizeCheck(KafkaDestination destination, Destination.Writing writing) implements Delivery {
    /** The most that a batch of one record has beside its key and value. */
    private static final int OVERHEAD = 100;

    /**
     * No row's key and value have more bytes than this for each byte of its weight, apart from
     * names.
     */
    private static final int MAX_GROWTH = 64;

    /** A report has five texts, and JSON may take six bytes for a character. */
    private static final int BYTES_PER_KEPT_CHARACTER = 40;

    @Override
    public Session open(Outcome outcome) throws BadValue {
        OutputSchema output = writing.output();
        Records records = new Records(destination.topic().name(), output, writing.zone());
        long limit = destination.maxRecordBytes();
        long surelyFits = limit / MAX_GROWTH - output.schema().toString().length();
        return row -> {
            long size = row.weight() < surelyFits ? 0 : size(records.of(row));
            if (size <= limit) {
                outcome.pass(row);
            } else if (output.isReport()) {
                outcome.pass(shortened(row, (int) (limit / BYTES_PER_KEPT_CHARACTER)));
            } else {
                outcome.refuse(
                        row,
                        "the record has "
                                + size
                                + " bytes, and the limit is "
                                + limit
                                + "; raise the topic's max.message.bytes and the property max.request.size");
                // The revision before it must not stand in its place.
                Event tombstone = row.withdrawn(row.values());
                if (row.change() == Change.UPDATE && size(records.of(tombstone)) <= limit) {
                    outcome.pass(tombstone);
                }
            }
        };
    }

    private static long size(ProducerRecord<byte[], byte[]> record) {
        return (long) OVERHEAD
                + record.key().length
                + (record.value() == null ? 0 : record.value().length);
    }

    /**
     * A late or rejected row with less of its content. Its position, which is in its key, leads to
     * the rest.
     */
    private Event shortened(Event report, int length) {
        Schema columns = writing.output().schema();
        int reason = columns.indexOf("reason");
        @Nullable Object[] cut = report.values().clone();
        for (int i = reason; i < columns.size(); i++) {
            if (cut[i] instanceof String text && text.length() > length) {
                cut[i] = columns.type(i).equals(Type.JSON) ? null : text.substring(0, length);
            }
        }
        cut[reason] += " (too large for this output, so its content is cut)";
        return report.withValues(cut);
    }
}
