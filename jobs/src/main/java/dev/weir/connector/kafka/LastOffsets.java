package dev.weir.connector.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Finds each partition's last committed record. The end offset does not say: transaction markers,
 * aborted records and compaction leave offsets that no reader is ever given.
 */
final class LastOffsets {

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private LastOffsets() {}

    static Map<Integer, Long> of(String topic, Properties properties) {
        Map<Integer, Long> last = new HashMap<>();
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(
                        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions =
                    consumer.partitionsFor(topic).stream()
                            .map(info -> new TopicPartition(topic, info.partition()))
                            .toList();
            Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(partitions);
            consumer.endOffsets(partitions)
                    .forEach(
                            (partition, end) -> {
                                consumer.assign(List.of(partition));
                                long beginning = beginnings.getOrDefault(partition, 0L);
                                for (long to = end, back = 8;
                                        to > beginning && !last.containsKey(partition.partition());
                                        to -= back, back *= 8) {
                                    scan(
                                            consumer,
                                            partition,
                                            Math.max(beginning, to - back),
                                            to,
                                            last);
                                }
                            });
        }
        return last;
    }

    private static void scan(
            KafkaConsumer<byte[], byte[]> consumer,
            TopicPartition partition,
            long from,
            long to,
            Map<Integer, Long> last) {
        consumer.seek(partition, from);
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (consumer.position(partition) < to) {
            if (System.nanoTime() - deadline > 0) {
                throw new KafkaException(
                        "the end of " + partition + " could not be read within a minute");
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                last.put(partition.partition(), record.offset());
            }
        }
    }
}
