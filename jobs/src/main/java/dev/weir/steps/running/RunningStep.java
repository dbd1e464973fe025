package dev.weir.steps.running;

import dev.weir.connector.OutputSchema;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Change;
import dev.weir.core.running.RunningRule;
import dev.weir.core.text.Durations;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** A running total, count, average, product or list for each key. */
public record RunningStep(
        RunningRule rule,
        Schema key,
        OutputSchema shape,
        long ttl,
        long emitEvery,
        Map<String, String> signature)
        implements Step.Last {

    public static final List<String> KEYS =
            List.of("key", "aggregates", "keep", "ttl", "emit-every");

    public static RunningStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        int[] key = step.get("key").columns(context.schema());
        int[] keep = step.get("keep").columns(context.schema());
        Aggregates aggregates = context.aggregates(step);
        long ttl = context.ttl(step);
        long emitEvery =
                step.get("emit-every").isPresent() ? step.get("emit-every").positiveDuration() : 0;
        Schema keySchema = context.schema().select(key);
        Schema kept = context.schema().select(keep);
        return new RunningStep(
                new RunningRule(key, keep, aggregates, ttl, emitEvery),
                keySchema,
                OutputSchema.revised(
                        keySchema.plus(kept).plus(aggregates.columns()).plus(Change.COLUMNS),
                        key.length),
                ttl,
                emitEvery,
                Map.of(
                        "key",
                        keySchema.toString(),
                        "keep",
                        kept.toString(),
                        "aggregates",
                        context.signature(aggregates)));
    }

    @Override
    public String name() {
        return "running";
    }

    @Override
    public Set<Trait> traits() {
        return ttl == Time.FOREVER ? Set.of() : Set.of(Trait.EXPIRES_KEYS);
    }

    @Override
    public List<String> review() {
        return List.of(
                (emitEvery == 0
                                ? "A result leaves for every row"
                                : "A key's newest value leaves every "
                                        + Durations.text(emitEvery)
                                        + " of event time")
                        + ", and replaces the key's previous one. No row is late.",
                Step.reviewTtl("totals", ttl));
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        return wiring.results(rows, name(), rule);
    }
}
