package dev.weir.connector.kafka;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A partition's offset together with its watermark, so that stamps survive a restore and follow the
 * partition through rescaling. With {@link StampingSource}, this is the adapter to the connector's
 * internal split class: the public API has no state for each split.
 */
final class StampedSplit extends KafkaPartitionSplit {

    private final long watermark;

    StampedSplit(KafkaPartitionSplit split, long watermark) {
        super(
                split.getTopicPartition(),
                split.getStartingOffset(),
                split.getStoppingOffset().orElse(NO_STOPPING_OFFSET));
        this.watermark = watermark;
    }

    static long watermarkOf(KafkaPartitionSplit split) {
        return split instanceof StampedSplit stamped ? stamped.watermark : Time.START;
    }

    /** The watermark, the connector's version, and the connector's bytes. */
    record Serializer(SimpleVersionedSerializer<KafkaPartitionSplit> stock)
            implements SimpleVersionedSerializer<KafkaPartitionSplit> {

        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            BytesOut out = new BytesOut();
            out.writeLong(watermarkOf(split));
            out.writeLong(stock.getVersion());
            out.writeBytes(stock.serialize(split));
            return out.toArray();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version != getVersion()) {
                throw new IOException(
                        "The state is from a newer Weir (split format " + version + ")");
            }
            BytesIn in = new BytesIn(bytes);
            long watermark = in.readLong();
            return new StampedSplit(stock.deserialize(in.readInt(), in.readBytes()), watermark);
        }
    }
}
