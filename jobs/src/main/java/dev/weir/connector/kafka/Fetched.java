package dev.weir.connector.kafka;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What the fetcher's thread tells the task's about one partition, in the order in which it learnt
 * it.
 */
sealed interface Fetched {
    /** Comes first, with every offset known. */
    record Opened(PartitionSplit split) implements Fetched {}

    /** A record, and the offset to resume from after it. */
    record Read(ConsumerRecord<byte[], byte[]> record, long next, boolean endsBatch)
            implements Fetched {}

    /** Offsets that were deleted before they were read. */
    record Skipped(long from, long to) implements Fetched {}

    /** Everything that the partition held at this time of the monotonic clock has come before. */
    record CaughtUp(long next, long atMillis) implements Fetched {}
}
