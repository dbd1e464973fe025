package dev.weir.steps.deduplicate;

import dev.weir.core.deduplicate.DeduplicateRule;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.text.Durations;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Counts redelivered events as duplicates, and passes the others on. */
public record DeduplicateStep(String name, Schema schema, DeduplicateRule rule)
        implements Step.OnRows {

    public static final List<String> KEYS = List.of("key", "within");

    public static DeduplicateStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        context.requireTime(step, context.main());
        Value key = step.require("key", "list the columns that identify an event");
        if (key.items().isEmpty()) {
            key.fail("list at least one column");
        }
        long within =
                step.require("within", "say how long a redelivery can take, such as 1 h")
                        .positiveDuration();
        return new DeduplicateStep(
                context.name("deduplicate"),
                context.schema(),
                new DeduplicateRule(key.columns(context.schema()), within));
    }

    @Override
    public Schema key() {
        return schema.select(rule.key());
    }

    @Override
    public Map<String, String> signature() {
        return Map.of("key", key().toString());
    }

    @Override
    public List<String> review() {
        return List.of(
                "The first row of a key passes at once; its copies are counted as duplicates.",
                "State: a time for each key, freed "
                        + Durations.text(rule.within())
                        + " after it. A copy that comes later counts again.");
    }

    @Override
    public DataStream<Event> wire(DataStream<Event> rows, Wiring wiring) {
        return wiring.forwarding(rows, null, name, rule);
    }
}
