package dev.weir.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;

/** Tumbling windows in Kafka Streams, exactly once, with one final result for each window. */
final class StreamsPeer {

    private StreamsPeer() {}

    static void run(Task task) throws InterruptedException {
        Serde<Order> orders =
                Serdes.serdeFrom(
                        (topic, order) -> {
                            throw new UnsupportedOperationException("Orders are only read");
                        },
                        (topic, bytes) -> {
                            try {
                                return Order.parse(bytes);
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                        });
        Serde<long[]> totals =
                Serdes.serdeFrom(
                        (topic, total) ->
                                total == null
                                        ? null
                                        : ByteBuffer.allocate(16)
                                                .putLong(total[0])
                                                .putLong(total[1])
                                                .array(),
                        (topic, bytes) ->
                                bytes == null
                                        ? null
                                        : new long[] {
                                            ByteBuffer.wrap(bytes).getLong(),
                                            ByteBuffer.wrap(bytes).getLong(8)
                                        });
        CountDownLatch remaining = new CountDownLatch((int) task.results());
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(
                        task.input(),
                        Consumed.with(Serdes.String(), orders)
                                .withTimestampExtractor(
                                        (record, previous) -> ((Order) record.value()).time))
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(task.workload().size(), Workload.WAIT))
                .aggregate(
                        () -> new long[2],
                        (key, order, total) -> new long[] {total[0] + 1, total[1] + order.cents},
                        Materialized.with(Serdes.String(), totals))
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                .toStream()
                .map(
                        (window, total) ->
                                KeyValue.pair(
                                        window.key(),
                                        Order.windowResult(
                                                Long.parseLong(window.key()),
                                                window.window().start(),
                                                window.window().end(),
                                                total[0],
                                                total[1])))
                .peek((key, result) -> remaining.countDown())
                .to(task.output(), Produced.with(Serdes.String(), Serdes.String()));
        Properties config = new Properties();
        config.putAll(
                Map.of(
                        "application.id",
                        task.output(),
                        "bootstrap.servers",
                        task.servers(),
                        "processing.guarantee",
                        "exactly_once_v2",
                        "commit.interval.ms",
                        "1000",
                        "num.stream.threads",
                        "2",
                        "statestore.cache.max.bytes",
                        "134217728",
                        "state.dir",
                        task.scratch().toString()));
        try (KafkaStreams streams = new KafkaStreams(builder.build(), config)) {
            streams.start();
            if (!remaining.await(10, TimeUnit.MINUTES)) {
                throw new IllegalStateException(remaining.getCount() + " results never came");
            }
        }
    }
}
