package dev.weir.step;

import dev.weir.connector.OutputSchema;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.Durations;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** One step of a job, as validated, immutable settings. */
public interface Step {

    /** What the rest of the job must allow for. */
    enum Trait {
        /** It may call a row late. */
        FINDS_LATE_ROWS,
        /** It may reject a row, so rows must keep their raw text. */
        REJECTS_ROWS,
        /** Its results depend on the last watermark of a bounded input. */
        EXPIRES_KEYS
    }

    /** Unique in the job, and the same after other steps are added: its operator's uid. */
    String name();

    default Set<Trait> traits() {
        return Set.of();
    }

    /** The settings that give its stored state its meaning. */
    default Map<String, String> signature() {
        return Map.of();
    }

    /** The logic that reads its stored pages, if it has any. */
    default @Nullable Rule<?> rule() {
        return null;
    }

    /** The columns of the key of those pages. */
    default Schema key() {
        return Schema.of();
    }

    /** In plain words: when its results leave, whether they change, and what bounds its state. */
    List<String> review();

    static String reviewTtl(String what, long ttl) {
        return "State: "
                + what
                + " for each key, "
                + (ttl == Time.FOREVER
                        ? "kept forever. Only the number of keys bounds it."
                        : "deleted " + Durations.text(ttl) + " after its newest event.");
    }

    /** A step that passes rows on. A job has any number of these. */
    interface OnRows extends Step {
        Schema schema();

        DataStream<Event> wire(DataStream<Event> rows, Wiring wiring);
    }

    /** A step that makes results. A job has one, at its end. */
    interface Last extends Step {
        OutputSchema shape();

        /** How far the main input may run ahead of the step's second input, in event time. */
        default long maxDrift() {
            return Time.FOREVER;
        }

        DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring);
    }
}
