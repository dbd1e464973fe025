package dev.weir.connector.kafka;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.core.row.Event;
import dev.weir.core.row.Positions;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.format.Encoding;
import dev.weir.jobfile.Value;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * One or several topics.
 *
 * @param start {@code earliest}, {@code latest}, or a record timestamp in ISO 8601
 * @param advances whether event time moves on while the whole topic is quiet
 * @param content what it held when the job was planned
 */
public record KafkaFeed(
        Topics topics,
        Encoding encoding,
        String start,
        boolean stopAtEnd,
        long idleTimeout,
        boolean advances,
        int partitions,
        String content)
        implements Feed, Positions {

    public static final List<String> KEYS =
            List.of(
                    "bootstrap-servers",
                    "topic",
                    "topics",
                    "topic-pattern",
                    "start",
                    "stop-at-end",
                    "properties");

    private static final long DEFAULT_IDLE_TIMEOUT = 60_000;
    private static final Duration ALIGNMENT_INTERVAL = Duration.ofMillis(50);

    public static KafkaFeed parse(
            Value kafka, Encoding encoding, Value idleTimeout, boolean advances, boolean probe) {
        int problems = kafka.problems().count();
        Topics topics = Topics.parse(kafka.allow(KEYS));
        Value reset = kafka.get("properties").get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
        if (reset.isPresent()) {
            reset.choice("value", List.of("none", "earliest", "latest"));
        }
        KafkaFeed feed =
                new KafkaFeed(
                        topics,
                        encoding,
                        kafka.get("start").text("earliest"),
                        kafka.get("stop-at-end").flag(false),
                        idleTimeout.isPresent()
                                ? idleTimeout.durationOr("never")
                                : DEFAULT_IDLE_TIMEOUT,
                        advances,
                        1,
                        "");
        try {
            if (feed.firstOffset() == PartitionSplit.BY_TIMESTAMP) {
                feed.startTime();
            }
            if (probe && kafka.problems().count() == problems) {
                Topic.Found found = topics.probe();
                return new KafkaFeed(
                        topics,
                        encoding,
                        feed.start,
                        feed.stopAtEnd,
                        feed.idleTimeout,
                        advances,
                        found.partitions(),
                        found.content());
            }
        } catch (DateTimeException e) {
            kafka.get("start")
                    .fail("write earliest, latest, or a time such as 2026-01-22T10:00:00Z");
        } catch (BadValue e) {
            kafka.fail(e);
        }
        return feed;
    }

    long firstOffset() {
        return switch (start) {
            case "earliest" -> PartitionSplit.EARLIEST;
            case "latest" -> PartitionSplit.LATEST;
            default -> PartitionSplit.BY_TIMESTAMP;
        };
    }

    long startTime() {
        return OffsetDateTime.parse(start).toInstant().toEpochMilli();
    }

    /** Where to go on if records were deleted before they were read; {@code none} stops the job. */
    String reset() {
        return topics.brokers()
                .properties()
                .getOrDefault(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    }

    @Override
    public String identity() {
        return topics.toString();
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public String of(String source, int partition, long offset) {
        return topics.get(source).name() + "/" + partition + "@" + offset;
    }

    @Override
    public boolean isBounded() {
        return stopAtEnd;
    }

    @Override
    public Feed bounded() {
        return new KafkaFeed(
                topics, encoding, start, true, idleTimeout, advances, partitions, content);
    }

    @Override
    public boolean canStall() {
        return !stopAtEnd && idleTimeout == Time.FOREVER;
    }

    @Override
    public boolean stampsRows() {
        return true;
    }

    @Override
    public DataStreamSource<Event> source(
            StreamExecutionEnvironment env, Input input, Reading reading) {
        // The reader makes the watermarks itself.
        WatermarkStrategy<Event> watermarks = WatermarkStrategy.noWatermarks();
        Alignment alignment = reading.alignment();
        if (alignment != null) {
            watermarks =
                    watermarks.withWatermarkAlignment(
                            alignment.group(),
                            Duration.ofMillis(alignment.maxDrift()),
                            ALIGNMENT_INTERVAL);
        }
        return env.fromSource(
                new TopicSource(this, input.layout(), input.watermarkWait(), reading),
                watermarks,
                input.name());
    }
}
