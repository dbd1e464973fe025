package dev.weir.connector.kafka;

import dev.weir.connector.Destination;
import dev.weir.connector.OutputSchema;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import dev.weir.format.json.JsonRows;
import dev.weir.jobfile.Value;
import dev.weir.runtime.ledger.Notices;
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
    public boolean isKeyed() {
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
    public Sink<@Nullable Object[]> sink(Writing writing) {
        return KafkaSink.<@Nullable Object[]>builder()
                .setKafkaProducerConfig(topic.properties(DEFAULTS))
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(
                        String.join("-", "weir", writing.jobId(), writing.name(), topic.name()))
                .setRecordSerializer(new Records(topic.name(), writing.shape(), writing.zone()))
                .build();
    }

    private static final class Records
            implements KafkaRecordSerializationSchema<@Nullable Object[]> {

        private static final long serialVersionUID = 1L;

        /** Below Kafka's default limit, so that one huge bad record cannot stop the job. */
        private static final int MAX_REPORT_BYTES = 1_000_000;

        private final String topic;
        private final boolean report;
        private final OutputSchema shape;
        private final ZoneId zone;
        private transient @Nullable JsonRows keys;
        private transient @Nullable JsonRows values;

        Records(String topic, OutputSchema shape, ZoneId zone) {
            this.topic = topic;
            this.shape = shape;
            this.report =
                    shape.schema().equals(Notices.LATE) || shape.schema().equals(Notices.REJECTED);
            this.zone = zone;
        }

        @Override
        public ProducerRecord<byte[], byte[]> serialize(
                @Nullable Object[] row, KafkaSinkContext context, Long timestamp) {
            if (keys == null || values == null) {
                keys = new JsonRows(shape.keySchema(), zone);
                values = new JsonRows(shape.schema(), zone);
            }
            byte[] value = shape.isDelete(row) ? null : values.bytes(row);
            if (report && value != null && value.length > MAX_REPORT_BYTES) {
                value = values.bytes(Notices.shortened(row, shape.schema()));
            }
            return new ProducerRecord<>(topic, keys.bytes(shape.keyOf(row)), value);
        }
    }
}
