package dev.weir.steps.join;

import dev.weir.connector.Input;
import dev.weir.connector.OutputSchema;
import dev.weir.core.join.Bounds;
import dev.weir.core.join.JoinColumns;
import dev.weir.core.join.JoinRule;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.text.Durations;
import dev.weir.jobfile.Value;
import dev.weir.step.KeyPairs;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** An interval join of the rows with a second input. */
public record JoinStep(
        JoinColumns columns,
        Bounds bounds,
        String type,
        Input right,
        Schema key,
        OutputSchema shape,
        long maxDrift,
        Map<String, String> signature)
        implements Step.Last {

    public static final List<String> KEYS =
            List.of("with", "key", "between", "type", "allowed-lateness");

    private static final List<String> TYPES = List.of("inner", "left", "right", "full");

    public static @Nullable JoinStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        context.requireTime(step, context.main());
        Input right = context.useStream(step.require("with", "name the other input"));
        Bounds bounds = bounds(step);
        String type =
                step.get("type").isPresent()
                        ? step.get("type").choice("join type", TYPES)
                        : "inner";
        if (right == null) {
            return null;
        }
        Schema left = context.schema();
        KeyPairs key = KeyPairs.required(step, left, right);
        JoinColumns columns = JoinColumns.of(left, key.ours(), right.schema(), key.theirs());
        Map<String, String> signature =
                Map.of(
                        "with",
                        right.name(),
                        "key",
                        left.select(key.ours()) + " = " + right.schema().select(key.theirs()),
                        "between",
                        Durations.text(bounds.lower()) + " to " + Durations.text(bounds.upper()),
                        "allowed-lateness",
                        Durations.text(bounds.lateness()),
                        "columns",
                        left + " and " + right.schema());
        return new JoinStep(
                columns,
                bounds,
                type,
                right,
                left.select(key.ours()),
                OutputSchema.appended(
                        columns.schema(context.main().name(), left, right.name(), right.schema())),
                context.maxDrift(right, Math.max(bounds.expiry(true, 0), bounds.expiry(false, 0))),
                signature);
    }

    private static Bounds bounds(Value step) {
        Value between =
                step.require(
                        "between",
                        "give the least and greatest time from a row to its partner, as in [0 s, 5 min]");
        long lateness = step.get("allowed-lateness").duration(0);
        List<Value> ends = between.items();
        if (ends.size() != 2) {
            between.fail("give two durations, as in [0 s, 5 min]; the first may be negative");
            return new Bounds(0, 0, lateness);
        }
        Bounds bounds =
                new Bounds(ends.get(0).signedDuration(), ends.get(1).signedDuration(), lateness);
        if (bounds.lower() > bounds.upper() && ends.stream().allMatch(Value::isGood)) {
            between.fail("the first bound must not be greater than the second");
        }
        return bounds;
    }

    @Override
    public String name() {
        return "join";
    }

    @Override
    public JoinRule rule() {
        return new JoinRule(
                columns,
                bounds,
                type.equals("left") || type.equals("full"),
                type.equals("right") || type.equals("full"));
    }

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.FINDS_LATE_ROWS);
    }

    @Override
    public List<String> review() {
        return List.of(
                "A pair leaves as soon as both rows are in"
                        + (type.equals("inner")
                                ? ""
                                : "; a row without a partner, when both watermarks pass its bound")
                        + ". A result never changes.",
                "State: each row for "
                        + Durations.text(Math.max(0, bounds.expiry(true, 0)))
                        + " of event time, and each row of "
                        + right.name()
                        + " for "
                        + Durations.text(Math.max(0, bounds.expiry(false, 0)))
                        + ", plus what the faster input is ahead"
                        + (maxDrift == Time.FOREVER
                                ? ", which nothing bounds."
                                : ", about " + Durations.text(maxDrift) + " at most."));
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        return wiring.results(rows, wiring.read(right, maxDrift), name(), rule());
    }
}
