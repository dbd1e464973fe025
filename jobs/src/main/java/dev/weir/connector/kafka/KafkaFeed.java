package dev.weir.connector.kafka;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.core.row.Event;
import dev.weir.core.row.Positions;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * A topic of JSON records.
 *
 * @param start {@code earliest}, {@code latest}, or a record timestamp in ISO 8601
 */
public record KafkaFeed(
        Topic topic, String start, boolean stopAtEnd, long idleTimeout, int partitions)
        implements Feed, Positions {

    public static final List<String> KEYS =
            List.of("bootstrap-servers", "topic", "start", "stop-at-end", "properties");

    private static final long DEFAULT_IDLE_TIMEOUT = 60_000;
    private static final Duration ALIGNMENT_INTERVAL = Duration.ofMillis(50);

    public static KafkaFeed parse(Value kafka, Value idleTimeout, boolean probe) {
        int problems = kafka.problems().count();
        Topic topic = Topic.parse(kafka.allow(KEYS));
        Value reset = kafka.get("properties").get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
        if (reset.isPresent()) {
            reset.choice("value", List.of("none", "earliest", "latest"));
        }
        KafkaFeed feed =
                new KafkaFeed(
                        topic,
                        kafka.get("start").text("earliest"),
                        kafka.get("stop-at-end").flag(false),
                        idleTimeout.isPresent()
                                ? idleTimeout.durationOr("never")
                                : DEFAULT_IDLE_TIMEOUT,
                        1);
        try {
            feed.startingOffsets();
            return probe && kafka.problems().count() == problems
                    ? new KafkaFeed(
                            topic, feed.start, feed.stopAtEnd, feed.idleTimeout, topic.probe())
                    : feed;
        } catch (DateTimeException e) {
            kafka.get("start")
                    .fail("write earliest, latest, or a time such as 2026-01-22T10:00:00Z");
        } catch (BadValue e) {
            kafka.fail(e.reason());
        }
        return feed;
    }

    private OffsetsInitializer startingOffsets() {
        return switch (start) {
            case "earliest" -> OffsetsInitializer.earliest();
            case "latest" -> OffsetsInitializer.latest();
            default ->
                    OffsetsInitializer.timestamp(
                            OffsetDateTime.parse(start).toInstant().toEpochMilli());
        };
    }

    @Override
    public String identity() {
        return topic.toString();
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public String of(int partition, long offset) {
        return topic.name() + "/" + partition + "@" + offset;
    }

    @Override
    public boolean isBounded() {
        return stopAtEnd;
    }

    @Override
    public Feed bounded() {
        return new KafkaFeed(topic, start, true, idleTimeout, partitions);
    }

    @Override
    public boolean canStall() {
        return !stopAtEnd && idleTimeout == Time.FOREVER;
    }

    /** For each partition that has committed records, the offset of the last. */
    public Map<Integer, Long> lastOffsets() {
        return LastOffsets.of(topic.name(), consumerProperties());
    }

    @Override
    public boolean stampsRows() {
        return true;
    }

    @Override
    public DataStreamSource<Event> source(
            StreamExecutionEnvironment env, Input input, Reading reading) {
        long wait = input.watermarkWait();
        // A partition that will end never needs to be left behind, and the answer stays exact.
        long idleAfter = stopAtEnd ? Time.FOREVER : idleTimeout;
        WatermarkStrategy<Event> watermarks =
                context ->
                        new PartitionWatermarks(wait, idleAfter, context.getInputActivityClock());
        Alignment alignment = reading.alignment();
        if (alignment != null) {
            watermarks =
                    watermarks.withWatermarkAlignment(
                            alignment.group(),
                            Duration.ofMillis(alignment.maxDrift()),
                            ALIGNMENT_INTERVAL);
        }
        return env.fromSource(
                new StampingSource(this, input.layout(), wait, reading), watermarks, input.name());
    }

    KafkaSource<Event> stockSource(KafkaRecordDeserializationSchema<Event> decoder) {
        KafkaSourceBuilder<Event> builder =
                KafkaSource.<Event>builder()
                        .setTopics(topic.name())
                        .setProperties(consumerProperties())
                        .setStartingOffsets(
                                new StrictOffsets(
                                        startingOffsets(),
                                        topic.properties()
                                                .getOrDefault(
                                                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                                                        "none")))
                        .setDeserializer(decoder);
        return (stopAtEnd ? builder.setBounded(OffsetsInitializer.latest()) : builder).build();
    }

    Properties consumerProperties() {
        return topic.properties(
                Map.of(
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        "read_committed",
                        ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                        "false",
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        "4000"));
    }
}
