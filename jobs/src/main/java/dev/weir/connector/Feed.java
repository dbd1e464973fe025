package dev.weir.connector;

import dev.weir.core.row.Event;
import java.io.Serializable;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** An origin that is read as a stream. */
public interface Feed extends Origin {

    /**
     * How a job reads one feed.
     *
     * @param input the input's number in the job
     * @param keepRaw whether a later step may reject a row, and so needs its raw text
     * @param tableKey the key columns if it is a lookup table, for which tombstones are deletes
     * @param maxDrift how far it may run ahead of the job's other aligned feeds, or FOREVER
     */
    record Reading(int input, boolean keepRaw, int @Nullable [] tableKey, long maxDrift)
            implements Serializable {}

    boolean isBounded();

    /** The same, up to what is in it when the job starts. */
    Feed bounded();

    /** Whether a partition can stay silent and still hold back the watermark for good. */
    default boolean canStall() {
        return false;
    }

    int partitions();

    /** Whether the source stamps its rows and makes watermarks; if not, {@link Intake} does. */
    boolean stampsRows();

    DataStreamSource<Event> source(StreamExecutionEnvironment env, Input input, Reading reading);
}
