package dev.weir.bench;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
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
import org.apache.kafka.streams.kstream.Windowed;

/** Tumbling windows in Kafka Streams, exactly once, with one final result for each window. */
final class StreamsPeer {

    private StreamsPeer() {}

    private static long[] totalsOf(ByteBuffer bytes) {
        return new long[] {bytes.getLong(), bytes.getLong()};
    }

    private static KeyValue<String, String> result(Windowed<String> key, long[] totals) {
        return KeyValue.pair(
                key.key(),
                Order.windowResult(
                        key.key(), key.window().start(), key.window().end(), totals[0], totals[1]));
    }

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
                        (topic, bytes) -> bytes == null ? null : totalsOf(ByteBuffer.wrap(bytes)));
        CountDownLatch remaining = new CountDownLatch((int) task.results());
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(
                        task.input(),
                        Consumed.with(Serdes.String(), orders)
                                .withTimestampExtractor(
                                        (record, previous) ->
                                                record.value() instanceof Order order
                                                        ? order.time
                                                        : Math.max(0, previous)))
                .filter((key, order) -> order != null)
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(task.workload().size(), Workload.WAIT))
                .aggregate(
                        () -> new long[2],
                        (key, order, total) -> new long[] {total[0] + 1, total[1] + order.cents},
                        Materialized.with(Serdes.String(), totals))
                .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))
                .toStream()
                .map(StreamsPeer::result)
                .filterNot((key, result) -> key.equals(Events.ODD_KEY))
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
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> streams.state() == KafkaStreams.State.RUNNING);
            Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
            Stopwatch.start();
            while (!remaining.await(1, TimeUnit.SECONDS)) {
                if (!streams.state().isRunningOrRebalancing() || Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException(remaining.getCount() + " results never came");
                }
            }
            Stopwatch.stop();
        }
    }
}
