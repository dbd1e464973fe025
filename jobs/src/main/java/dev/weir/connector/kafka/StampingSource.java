package dev.weir.connector.kafka;

import dev.weir.connector.Feed;
import dev.weir.core.row.Event;
import dev.weir.format.Layout;
import dev.weir.wire.Codec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Flink's KafkaSource, with rows decoded and stamped in it and the stamps' source checkpointed. */
record StampingSource(KafkaFeed feed, Layout layout, long watermarkWait, Feed.Reading reading)
        implements Source<Event, KafkaPartitionSplit, KafkaSourceEnumState>,
                ResultTypeQueryable<Event> {

    private RecordDecoder newDecoder() {
        return new RecordDecoder(layout, watermarkWait, reading);
    }

    private KafkaSource<Event> stock(RecordDecoder decoder) {
        return feed.stockSource(
                new KafkaRecordDeserializationSchema<>() {
                    @Override
                    public void deserialize(
                            ConsumerRecord<byte[], byte[]> record, Collector<Event> out) {
                        out.collect(decoder.decode(record));
                    }

                    @Override
                    public TypeInformation<Event> getProducedType() {
                        return Codec.EVENT.info();
                    }
                });
    }

    @Override
    public SourceReader<Event, KafkaPartitionSplit> createReader(SourceReaderContext context)
            throws Exception {
        RecordDecoder decoder = newDecoder();
        return new StampingReader(stock(decoder).createReader(context), decoder, feed.isBounded());
    }

    @Override
    public Boundedness getBoundedness() {
        return feed.isBounded() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return stock(newDecoder()).createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
            throws IOException {
        return stock(newDecoder()).restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new StampedSplit.Serializer(stock(newDecoder()).getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return stock(newDecoder()).getEnumeratorCheckpointSerializer();
    }

    @Override
    public TypeInformation<Event> getProducedType() {
        return Codec.EVENT.info();
    }

    private static final class StampingReader implements SourceReader<Event, KafkaPartitionSplit> {

        private final SourceReader<Event, KafkaPartitionSplit> stock;
        private final RecordDecoder decoder;
        private final Queue<KafkaPartitionSplit> added = new ArrayDeque<>();
        private final boolean bounded;

        StampingReader(
                SourceReader<Event, KafkaPartitionSplit> stock,
                RecordDecoder decoder,
                boolean bounded) {
            this.bounded = bounded;
            this.stock = stock;
            this.decoder = decoder;
        }

        @Override
        public void addSplits(List<KafkaPartitionSplit> splits) {
            splits.forEach(
                    split -> decoder.resume(split.getPartition(), StampedSplit.watermarkOf(split)));
            added.addAll(splits);
            stock.addSplits(splits);
        }

        @Override
        public InputStatus pollNext(ReaderOutput<Event> output) throws Exception {
            // A restored partition holds time back to its own watermark, even if it stays silent.
            while (!added.isEmpty()) {
                KafkaPartitionSplit split = added.remove();
                output.createOutputForSplit(split.splitId())
                        .emitWatermark(new Watermark(StampedSplit.watermarkOf(split)));
            }
            return stock.pollNext(output);
        }

        @Override
        public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
            return stock.snapshotState(checkpointId).stream()
                    .<KafkaPartitionSplit>map(
                            split ->
                                    new StampedSplit(
                                            split, decoder.watermark(split.getPartition())))
                    .toList();
        }

        @Override
        public void start() {
            stock.start();
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return stock.isAvailable();
        }

        @Override
        public void notifyNoMoreSplits() {
            stock.notifyNoMoreSplits();
        }

        @Override
        public void notifyCheckpointComplete(long checkpointId) throws Exception {
            stock.notifyCheckpointComplete(checkpointId);
        }

        @Override
        public void pauseOrResumeSplits(Collection<String> pause, Collection<String> resume) {
            // The connector fails if it is told to pause a partition that it has fetched to its
            // end. Alignment still pauses the reader as a whole.
            if (!bounded) {
                stock.pauseOrResumeSplits(pause, resume);
            }
        }

        @Override
        public void close() throws Exception {
            stock.close();
        }
    }
}
