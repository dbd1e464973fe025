package dev.weir.steps.alert;

import dev.weir.connector.OutputSchema;
import dev.weir.core.alert.AlertRule;
import dev.weir.core.alert.Thresholds;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import dev.weir.core.window.WindowGrid;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Alerts on a smoothed metric. */
public record AlertStep(
        int[] keyColumns,
        int value,
        Schema rows,
        long averageOver,
        long every,
        Thresholds thresholds)
        implements Step.Last {

    public static final List<String> KEYS =
            List.of(
                    "key",
                    "value",
                    "average-over",
                    "every",
                    "min-samples",
                    "above",
                    "clear-below",
                    "for",
                    "no-data-after");

    public static @Nullable AlertStep parse(Value step, StepContext context) {
        int problems = step.problems().count();
        step.allow(KEYS);
        context.requireTime(step, context.main());
        Value column = step.require("value", "name the column to watch");
        int value = column.column(context.schema());
        if (!context.schema().type(value).isNumber()) {
            column.fail("it must be a number, but is a " + context.schema().type(value));
        }
        long averageOver =
                step.require("average-over", "say how long to smooth over, such as 5 min")
                        .positiveDuration();
        Value every = step.require("every", "say how often to judge the average, such as 1 min");
        long everyMillis = every.positiveDuration();
        try {
            WindowGrid.sliding(averageOver, everyMillis);
        } catch (BadValue e) {
            every.fail(e.reason());
        }
        Value above = step.require("above", "give the threshold");
        double threshold = above.number();
        Double clearBelow =
                step.get("clear-below").isPresent() ? step.get("clear-below").number() : null;
        if (clearBelow != null && above.isGood() && clearBelow > threshold) {
            step.get("clear-below").fail("it must not be higher than above");
        }
        Value silence = step.get("no-data-after");
        Thresholds thresholds =
                new Thresholds(
                        step.get("min-samples").count(1),
                        threshold,
                        clearBelow,
                        step.get("for").duration(0),
                        silence.isPresent() ? silence.positiveDuration() : Time.FOREVER);
        int[] key = step.get("key").columns(context.schema());
        return step.problems().count() > problems
                ? null
                : new AlertStep(key, value, context.schema(), averageOver, everyMillis, thresholds);
    }

    @Override
    public String name() {
        return "alert";
    }

    @Override
    public AlertRule rule() {
        return new AlertRule(keyColumns, value, rows.type(value), grid(), thresholds);
    }

    public WindowGrid grid() {
        try {
            return WindowGrid.sliding(averageOver, every);
        } catch (BadValue e) {
            throw new IllegalArgumentException(e.reason(), e);
        }
    }

    @Override
    public Schema key() {
        return rows.select(keyColumns);
    }

    @Override
    public OutputSchema shape() {
        return new OutputSchema(
                rule().columns(key()), IntStream.range(0, keyColumns.length + 2).toArray(), false);
    }

    @Override
    public Set<Trait> traits() {
        return thresholds.noDataAfter() == Time.FOREVER
                ? Set.of(Trait.FINDS_LATE_ROWS)
                : Set.of(Trait.FINDS_LATE_ROWS, Trait.EXPIRES_KEYS);
    }

    @Override
    public Map<String, String> signature() {
        return Map.of(
                "key",
                key().toString(),
                "value",
                rows.select(value).toString(),
                "average-over",
                Durations.text(averageOver),
                "every",
                Durations.text(every));
    }

    @Override
    public List<String> review() {
        return List.of(
                "The average is judged every "
                        + Durations.text(every)
                        + ", when the watermark reaches that time. An alert fires once and resolves once.",
                thresholds.noDataAfter() == Time.FOREVER
                        ? "A key that goes silent raises nothing; no-data-after would."
                        : "A silent key gives no-data, as long as other keys move the watermark.",
                "State: "
                        + Durations.text(averageOver)
                        + " of sums for each key, and a flag while it is above or firing.");
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> input, Wiring wiring) {
        return wiring.results(input, name(), rule());
    }
}
