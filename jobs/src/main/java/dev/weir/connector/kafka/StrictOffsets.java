package dev.weir.connector.kafka;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Starting offsets that do not also decide what happens when retention has deleted a checkpointed
 * offset. Flink's own would then skip records without a word; this fails, unless the user's {@code
 * auto.offset.reset} accepts the loss.
 */
@SuppressWarnings("deprecation") // The connector's interface has Kafka's deprecated enum in it.
record StrictOffsets(OffsetsInitializer start, String reset) implements OffsetsInitializer {

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
            Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
        return start.getPartitionOffsets(partitions, retriever);
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
        return OffsetResetStrategy.valueOf(reset.toUpperCase(Locale.ROOT));
    }
}
