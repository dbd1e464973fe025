package dev.weir.connector;

import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.format.OutputSchema;
import dev.weir.runtime.Delivery;
import dev.weir.runtime.ledger.Observer;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/** Where one of a job's outputs goes. */
public interface Destination {

    /**
     * One output of one job.
     *
     * @param name a stream's, {@code late} or {@code rejected}
     * @param jobId tells this job from others
     * @param ends whether its rows come from inputs that end
     * @param deletes whether a row of it can be deleted
     * @param edited whether its place may gain columns
     */
    record Writing(
            String name,
            OutputSchema output,
            ZoneId zone,
            String jobId,
            boolean ends,
            boolean deletes,
            boolean edited,
            Observer.Handle observer)
            implements Serializable {}

    Destination DISCARD =
            new Destination() {
                @Override
                public String identity() {
                    return "nowhere (discarded, but counted)";
                }

                @Override
                public String guarantee() {
                    return "only the count survives";
                }

                @Override
                public Sink<Event> sink(Writing writing) {
                    return new DiscardingSink<>();
                }
            };

    /** For people to read, and part of the sink's uid. Never a secret. */
    String identity();

    /** What a reader can rely on after a crash. */
    String guarantee();

    Sink<Event> sink(Writing writing);

    /** What stands before the sink; null if nothing needs to. */
    default @Nullable Delivery delivery(Writing writing) {
        return null;
    }

    /** Whether it is on a server, whose failures may pass. */
    default boolean isRemote() {
        return false;
    }

    /** Refuses Flink settings that would break its guarantee. */
    default void check(ReadableConfig flink) throws BadValue {}

    /** Looks at the place itself, and refuses one that cannot take these rows. Changes nothing. */
    default void probe(Writing writing, boolean resuming) throws BadValue {}

    /** The checkpoint interval of an output that commits at checkpoints. */
    static Duration requireCheckpoints(ReadableConfig flink) throws BadValue {
        Duration interval =
                flink.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                        .orElse(Duration.ZERO);
        if (interval.isZero()
                || flink.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE)
                        != CheckpointingMode.EXACTLY_ONCE) {
            throw new BadValue(
                    "it commits at exactly-once checkpoints, and those are off; set execution.checkpointing.interval, and leave execution.checkpointing.mode at EXACTLY_ONCE");
        }
        return interval;
    }
}
