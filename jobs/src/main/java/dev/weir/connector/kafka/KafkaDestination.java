package dev.weir.connector.kafka;

import dev.weir.connector.Destination;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import dev.weir.format.OutputSchema;
import dev.weir.format.json.JsonRows;
import dev.weir.jobfile.Value;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A topic, written in transactions. A record's key is its result key, and a delete is a tombstone.
 */
public record KafkaDestination(Topic topic) implements Destination {

    public static final List<String> KEYS = List.of("bootstrap-servers", "topic", "properties");

    /**
     * The timeout is below a stock broker's cap of 15 minutes, which Flink's default of an hour is
     * not. Lingering delays nothing, since records appear only at checkpoints.
     */
    private static final Map<String, String> DEFAULTS =
            Map.of(
                    ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                    "600000",
                    ProducerConfig.LINGER_MS_CONFIG,
                    "100",
                    ProducerConfig.BATCH_SIZE_CONFIG,
                    "131072");

    public static KafkaDestination parse(Value kafka) {
        return new KafkaDestination(Topic.parse(kafka.allow(KEYS)));
    }

    @Override
    public String identity() {
        return topic.toString();
    }

    @Override
    public String guarantee() {
        return "exactly once for a read_committed reader; records appear when a checkpoint completes";
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void check(ReadableConfig flink) throws BadValue {
        long interval = Destination.requireCheckpoints(flink).toMillis();
        String timeout =
                topic.properties(DEFAULTS).getProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG);
        if (!timeout.matches("\\d{1,10}") || Long.parseLong(timeout) < 2 * interval) {
            throw new BadValue(
                    "transaction.timeout.ms ("
                            + timeout
                            + ") must be at least twice the checkpoint interval ("
                            + Durations.text(interval)
                            + "), or the broker aborts rows before they are committed; raise it under properties, or checkpoint more often");
        }
    }

    @Override
    public void probe(Writing writing, boolean resuming) throws BadValue {
        topic.probe();
    }

    @Override
    public Sink<Event> sink(Writing writing) {
        return KafkaSink.<Event>builder()
                .setKafkaProducerConfig(topic.properties(DEFAULTS))
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(
                        String.join("-", "weir", writing.jobId(), writing.name(), topic.name()))
                .setRecordSerializer(new Records(topic.name(), writing.output(), writing.zone()))
                .build();
    }

    private static final class Records implements KafkaRecordSerializationSchema<Event> {

        private static final long serialVersionUID = 1L;

        /** Below Kafka's default limit, so that one huge bad record cannot stop the job. */
        private static final int MAX_REPORT_BYTES = 1_000_000;

        private static final int SHORTENED_LENGTH = 40_000;

        private final String topic;

        private final OutputSchema output;
        private final ZoneId zone;
        private transient @Nullable JsonRows keys;
        private transient @Nullable JsonRows values;

        Records(String topic, OutputSchema output, ZoneId zone) {
            this.topic = topic;
            this.output = output;

            this.zone = zone;
        }

        @Override
        public ProducerRecord<byte[], byte[]> serialize(
                Event row, KafkaSinkContext context, Long timestamp) {
            if (keys == null || values == null) {
                keys = new JsonRows(output.keySchema(), zone);
                values = new JsonRows(output.schema(), zone);
            }
            byte[] value = row.change().removes() ? null : values.bytes(output.valuesOf(row));
            if (output.isReport() && value != null && value.length > MAX_REPORT_BYTES) {
                value = values.bytes(shortened(row.values(), output.schema()));
            }
            return new ProducerRecord<>(topic, keys.bytes(output.keyOf(row)), value);
        }

        /** A late or rejected row with less of its content. Its position leads to the rest. */
        private static @Nullable Object[] shortened(@Nullable Object[] report, Schema columns) {
            @Nullable Object[] cut = report.clone();
            for (int i = 0; i < columns.size(); i++) {
                if (cut[i] instanceof String text && text.length() > SHORTENED_LENGTH) {
                    cut[i] =
                            columns.type(i).equals(Type.JSON)
                                    ? null
                                    : text.substring(0, SHORTENED_LENGTH);
                }
            }
            cut[columns.indexOf("reason")] += " (too large for this output, so its content is cut)";
            return cut;
        }
    }
}
