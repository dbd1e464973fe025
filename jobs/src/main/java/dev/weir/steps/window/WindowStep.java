package dev.weir.steps.window;

import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.BadSetting;
import dev.weir.core.text.Durations;
import dev.weir.core.window.WindowResults;
import dev.weir.core.window.WindowSpec;
import dev.weir.jobfile.Value;
import dev.weir.plan.Scope;
import dev.weir.plan.Settings;
import dev.weir.plan.Step;
import dev.weir.plan.StreamType;
import dev.weir.plan.Timing;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tumbling, sliding, cumulating and session windows. */
public record WindowStep(
        WindowSpec spec, Rule<?> rule, Schema key, StreamType type, Map<String, String> signature)
        implements Step {

    public static final List<String> KEYS =
            List.of(
                    "type",
                    "size",
                    "slide",
                    "step",
                    "gap",
                    "key",
                    "aggregates",
                    "allowed-lateness");

    public static @Nullable WindowStep parse(Value step, Scope scope) {
        step.allow(KEYS);
        StreamType rows = scope.timedEvents(step);
        List<String> kinds = WindowSpec.Kind.labels();
        int kind =
                kinds.indexOf(
                        step.require("type", "write one of " + String.join(", ", kinds))
                                .choice("window type", kinds));
        int[] key = step.get("key").columns(rows.schema());
        Aggregates aggregates = Settings.aggregates(step, rows);
        long lateness = step.get("allowed-lateness").duration(0);
        Schema keySchema = rows.schema().select(key);
        Map<String, String> signature =
                new TreeMap<>(
                        Map.of(
                                "key", keySchema.toString(),
                                "aggregates", Settings.signature(aggregates, rows.schema()),
                                "allowed-lateness", Durations.text(lateness)));
        WindowSpec spec =
                kind < 0
                        ? null
                        : spec(
                                step,
                                WindowSpec.Kind.values()[kind],
                                lateness,
                                scope.zone(),
                                signature);
        if (spec == null) {
            return null;
        }
        if (spec.kind() == WindowSpec.Kind.SESSION) {
            // Rows that are out of order wait in its state, whole.
            signature.put("columns", rows.schema().toString());
        }
        return new WindowStep(
                spec,
                spec.rule(key, aggregates, rows.timing().order() == Timing.Order.ONE_PARTITION),
                keySchema,
                scope.keyed(
                        StreamType.Kind.WINDOWS,
                        WindowResults.columns(keySchema, aggregates),
                        key.length + 2,
                        lateness,
                        rows.timing().derived(0)),
                signature);
    }

    /** Reads the lengths, and adds them to the signature. */
    private static @Nullable WindowSpec spec(
            Value step,
            WindowSpec.Kind kind,
            long lateness,
            ZoneId zone,
            Map<String, String> signature) {
        List<Long> lengths = new ArrayList<>();
        for (String name : List.of("size", "slide", "step", "gap")) {
            if (kind.lengths().contains(name)) {
                long length =
                        step.require(name, "write a duration such as 5 min").positiveDuration();
                lengths.add(length);
                signature.put(name, Durations.text(length));
            } else if (step.get(name).isPresent()) {
                step.get(name)
                        .fail(
                                "a "
                                        + kind.label()
                                        + " window has only "
                                        + String.join(" and ", kind.lengths()));
            }
        }
        boolean local = step.get("size").isGood() && Durations.inDays(step.get("size").text());
        signature.put("type", kind.label());
        if (kind != WindowSpec.Kind.SESSION) {
            signature.put("alignment", local ? "midnight in " + zone.normalized() : "the epoch");
        }
        try {
            return WindowSpec.of(kind, lengths, lateness, local ? zone : ZoneOffset.UTC);
        } catch (BadSetting e) {
            if (kind.lengths().stream().allMatch(name -> step.get(name).isGood())) {
                step.get(e.setting()).fail(e.reason());
            }
            return null;
        }
    }

    @Override
    public List<String> review() {
        boolean session = spec.kind() == WindowSpec.Kind.SESSION;
        long lateness = spec.lateness();
        return List.of(
                "A "
                        + spec.kind().label()
                        + " window's result leaves when the watermark "
                        + (session ? "passes" : "reaches")
                        + " its end.",
                lateness == 0
                        ? "A result never changes; a row that comes after it is late."
                        : "A result can change for "
                                + Durations.text(lateness)
                                + " more: it is updated"
                                + (session ? ", or deleted if its bounds move." : "."),
                "State: totals for each key's open windows, freed "
                        + (lateness == 0
                                ? "as they leave."
                                : Durations.text(lateness) + " after they end.")
                        + (session ? " A key that never pauses keeps its session open." : ""));
    }

    /** Twice the size covers a day that the clocks make longer. A session can be of any length. */
    @Override
    public long reach() {
        return spec.grid() == null ? Time.FOREVER : 2 * spec.length() + spec.lateness();
    }

    @Override
    public String name() {
        return "window";
    }

    @Override
    public Set<Trait> traits() {
        return spec.kind() == WindowSpec.Kind.SESSION && spec.lateness() > 0
                ? Set.of(Trait.DERIVES_ROWS, Trait.FINDS_LATE_ROWS, Trait.DELETES_ROWS)
                : Set.of(Trait.DERIVES_ROWS, Trait.FINDS_LATE_ROWS);
    }
}
