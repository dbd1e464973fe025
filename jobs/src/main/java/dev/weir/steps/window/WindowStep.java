package dev.weir.steps.window;

import dev.weir.connector.OutputSchema;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import dev.weir.core.window.SessionRule;
import dev.weir.core.window.WindowGrid;
import dev.weir.core.window.WindowInput;
import dev.weir.core.window.WindowResults;
import dev.weir.core.window.WindowRule;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import dev.weir.wire.Codec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Tumbling, sliding, cumulating and session windows. */
public record WindowStep(
        Rule<?> rule,
        Schema key,
        OutputSchema shape,
        boolean unbounded,
        Map<String, String> signature,
        List<String> review)
        implements Step.Last {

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

    private static final List<String> TYPES =
            List.of("tumbling", "sliding", "cumulating", "session");
    private static final Map<String, List<String>> LENGTHS =
            Map.of(
                    "tumbling",
                    List.of("size"),
                    "sliding",
                    List.of("size", "slide"),
                    "cumulating",
                    List.of("size", "step"),
                    "session",
                    List.of("gap"));

    public static WindowStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        context.requireTime(step, context.main());
        String type =
                step.require("type", "write one of " + String.join(", ", TYPES))
                        .choice("window type", TYPES);
        int[] key = step.get("key").columns(context.schema());
        Aggregates aggregates = context.aggregates(step);
        long lateness = step.get("allowed-lateness").duration(0);
        Map<String, Long> lengths = lengths(step, type);

        Schema keySchema = context.schema().select(key);
        Map<String, String> signature =
                new TreeMap<>(
                        Map.of(
                                "type",
                                type,
                                "key",
                                keySchema.toString(),
                                "aggregates",
                                context.signature(aggregates),
                                "allowed-lateness",
                                Durations.text(lateness)));
        lengths.forEach((name, length) -> signature.put(name, Durations.text(length)));
        Rule<?> rule;
        if (lengths.containsKey("gap")) {
            rule =
                    new SessionRule(
                            key,
                            lengths.get("gap"),
                            lateness,
                            aggregates,
                            context.main().feed().partitions() == 1);
        } else {
            boolean local = step.get("size").isGood() && Durations.inDays(step.get("size").text());
            WindowGrid grid = grid(step, lengths);
            signature.put(
                    "alignment",
                    local ? "midnight in " + context.zone().normalized() : "the epoch");
            rule =
                    new WindowRule(
                            key, local ? grid.in(context.zone()) : grid, lateness, aggregates);
        }
        return new WindowStep(
                rule,
                keySchema,
                OutputSchema.revised(
                        new WindowResults(aggregates).columns(keySchema), key.length + 2),
                !context.main().isBounded(),
                signature,
                review(type, lateness));
    }

    private static Map<String, Long> lengths(Value step, String type) {
        Map<String, Long> lengths = new HashMap<>();
        List<String> wanted = LENGTHS.get(type);
        for (String name : List.of("size", "slide", "step", "gap")) {
            if (wanted != null && wanted.contains(name)) {
                lengths.put(
                        name,
                        step.require(name, "write a duration such as 5 min").positiveDuration());
            } else if (wanted != null && step.get(name).isPresent()) {
                step.get(name)
                        .fail("a " + type + " window has only " + String.join(" and ", wanted));
            }
        }
        return lengths;
    }

    private static WindowGrid grid(Value step, Map<String, Long> lengths) {
        long size = lengths.getOrDefault("size", 1L);
        String by = lengths.containsKey("slide") ? "slide" : "step";
        try {
            if (lengths.containsKey(by) && step.get("size").isGood()) {
                return by.equals("slide")
                        ? WindowGrid.sliding(size, lengths.get(by))
                        : WindowGrid.cumulating(size, lengths.get(by));
            }
        } catch (BadValue e) {
            step.get(by).fail(e.reason());
        }
        return WindowGrid.tumbling(size);
    }

    private static List<String> review(String type, long lateness) {
        boolean session = type.equals("session");
        return List.of(
                "A "
                        + type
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

    @Override
    public String name() {
        return "window";
    }

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.FINDS_LATE_ROWS);
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        if (rule instanceof WindowRule windows) {
            DataStream<WindowInput> combined =
                    wiring.chain(
                            rows,
                            "window-combine",
                            Codec.WINDOW_INPUT,
                            new CombineOperator(
                                    windows,
                                    wiring.job().cacheSize(),
                                    unbounded,
                                    wiring.accounts().isTraced()));
            return wiring.results(combined, name(), windows);
        }
        return wiring.results(rows, name(), (SessionRule) rule);
    }
}
