package dev.weir.steps.deduplicate;

import dev.weir.core.deduplicate.DeduplicateRule;
import dev.weir.core.row.Schema;
import dev.weir.core.text.Durations;
import dev.weir.jobfile.Value;
import dev.weir.plan.KeyedStep;
import dev.weir.plan.Scope;
import dev.weir.plan.StreamType;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts redelivered events as duplicates, and passes the others on. */
public record DeduplicateStep(StreamType type, DeduplicateRule rule) implements KeyedStep {

    public static final List<String> KEYS = List.of("key", "within");

    public static DeduplicateStep parse(Value step, Scope scope) {
        step.allow(KEYS);
        StreamType rows = scope.timedEvents(step);
        Value key = step.require("key", "list the columns that identify an event");
        if (key.items().isEmpty()) {
            key.fail("list at least one column");
        }
        long within =
                step.require("within", "say how long a redelivery can take, such as 1 h")
                        .positiveDuration();
        return new DeduplicateStep(rows, new DeduplicateRule(key.columns(rows.schema()), within));
    }

    @Override
    public String name() {
        return "deduplicate";
    }

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.NEEDS_ORDER, Trait.MATCHES_KEYS);
    }

    @Override
    public Schema key() {
        return type.schema().select(rule.key());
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
}
