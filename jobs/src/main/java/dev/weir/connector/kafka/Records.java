package dev.weir.connector.kafka;

import dev.weir.core.row.Event;
import dev.weir.format.OutputSchema;
import dev.weir.format.json.JsonRows;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;

/** An output's rows as records: the key and the row as JSON, and a tombstone for a delete. */
final class Records implements KafkaRecordSerializationSchema<Event>, KafkaDatasetFacetProvider {
    private static final long serialVersionUID = 1;

    private final String topic;
    private final OutputSchema output;
    private final transient JsonRows keys;
    private final transient JsonRows values;

    /** It is made where it is used, and never sent anywhere. */
    Records(String topic, OutputSchema output, ZoneId zone) {
        this.topic = topic;
        this.output = output;
        this.keys = new JsonRows(output.keySchema(), zone);
        this.values = new JsonRows(output.schema(), zone);
    }

    ProducerRecord<byte[], byte[]> of(Event row) {
        return new ProducerRecord<>(
                topic,
                keys.bytes(output.keyOf(row)),
                row.change().removes() ? null : values.bytes(output.valuesOf(row)));
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(
            Event row, KafkaSinkContext context, Long timestamp) {
        return of(row);
    }

    /** The sink looks for open transactions in the topics that this names. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
        return Optional.of(
                new DefaultKafkaDatasetFacet(
                        DefaultKafkaDatasetIdentifier.ofTopics(List.of(topic))));
    }
}
