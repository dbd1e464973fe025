package dev.weir.tools.advise;

import static java.util.Objects.requireNonNull;

import dev.weir.connector.Destination;
import dev.weir.connector.Input;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.job.Plan;
import dev.weir.runtime.ledger.Observer;
import dev.weir.runtime.ledger.Summary;
import dev.weir.step.Step;
import dev.weir.steps.alert.AlertStep;
import dev.weir.steps.join.JoinStep;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches one replay of a job's input, and gathers the advice. */
public final class Advisor implements Observer {

    /**
     * For a file without a wait: its stamps then tell the newest time, and still no row is late.
     */
    private static final String ENDLESS_WAIT = "365000 d";

    private final Plan plan;
    private final long statedWait;
    private final List<Delays> delays;
    private final @Nullable Waits waits;
    private final @Nullable JoinBounds bounds;
    private final @Nullable AlertChoices alerts;
    private @Nullable Supplier<Summary> totals;

    /** {@code replayed} is {@code stated} with its {@link #overrides}. */
    public Advisor(Plan stated, Plan replayed) {
        this.plan = replayed;
        this.statedWait = stated.main().watermarkWait();
        this.delays = streams(replayed).stream().map(Delays::new).toList();
        long capacity = Runtime.getRuntime().maxMemory() / 10;
        Rule<?> rule = plan.last().rule();
        this.waits =
                rule != null && plan.last().traits().contains(Step.Trait.FINDS_LATE_ROWS)
                        ? new Waits(rule, statedWait, capacity)
                        : null;
        this.bounds = plan.last() instanceof JoinStep join ? new JoinBounds(join.bounds()) : null;
        this.alerts =
                plan.last() instanceof AlertStep alert
                        ? new AlertChoices(alert, plan.zone(), capacity)
                        : null;
    }

    private static List<Input> streams(Plan plan) {
        return Stream.concat(
                        Stream.of(plan.main()), Stream.ofNullable(Probe.secondInput(plan.last())))
                .toList();
    }

    /** The settings that make a job end, stamp every row and leave no trace. */
    public static Map<String, String> overrides(Plan plan) {
        Map<String, String> overrides = new LinkedHashMap<>(Map.of("outputs", "", "flink", ""));
        for (Input input : plan.inputs()) {
            String prefix = "inputs." + input.name() + ".";
            if (input.origin() instanceof KafkaFeed) {
                overrides.put(prefix + "kafka.stop-at-end", "true");
                overrides.put(prefix + "kafka.properties.group.id", "weir-advise");
                overrides.put(prefix + "kafka.properties.enable.auto.commit", "false");
                overrides.put(prefix + "kafka.properties.commit.offsets.on.checkpoint", "false");
            } else if (streams(plan).contains(input) && !input.hasLateRows()) {
                overrides.put(prefix + "watermark-wait", ENDLESS_WAIT);
            }
        }
        return overrides;
    }

    /** The job with taps in it, and nothing in place of its last step and outputs. */
    public Plan replay() {
        List<Step.OnRows> steps =
                Stream.concat(
                                Stream.of(new Tap(Tap.READ, plan.main().schema())),
                                plan.rowSteps().stream())
                        .toList();
        return new Plan(
                plan.name(),
                plan.inputs(),
                steps,
                new Probe(plan.last(), bounds == null ? null : bounds.horizon()),
                Map.of(Plan.LATE, Destination.DISCARD, Plan.REJECTED, Destination.DISCARD),
                Map.of(),
                plan.outline());
    }

    @Override
    public synchronized void onCounts(Supplier<Summary> newTotals) {
        totals = newTotals;
    }

    public synchronized Summary summary() {
        return requireNonNull(totals).get();
    }

    @Override
    public synchronized void onTap(String tap, Event row) {
        Delays input = delays.get(row.input());
        if (tap.equals(Tap.READ)) {
            input.add(row);
            return;
        }
        input.pass(row);
        long progress = delays.stream().mapToLong(Delays::progress).min().orElseThrow();
        if (waits != null) {
            waits.add(row, input.newestBefore(row), progress);
        }
        if (alerts != null) {
            alerts.add(row, progress - plan.main().watermarkWait());
        }
    }

    @Override
    public synchronized void onRow(String output, @Nullable Object[] times) {
        requireNonNull(bounds)
                .add((Long) requireNonNull(times[1]) - (Long) requireNonNull(times[0]));
    }

    /** Maps and lists, as {@code --json} prints them. */
    public synchronized Map<String, Object> report() {
        Map<String, Object> inputs = new LinkedHashMap<>();
        for (int i = 0; i < delays.size(); i++) {
            inputs.put(plan.inputs().get(i).name(), delays.get(i).report());
        }
        Map<String, Object> report = entry("job", plan.name(), "inputs", inputs);
        if (waits != null) {
            waits.report(report);
        }
        if (bounds != null) {
            report.put(
                    "bounds",
                    bounds.report(
                            delays.get(0),
                            delays.get(1),
                            statedWait == Time.FOREVER ? 0 : statedWait));
        }
        if (alerts != null) {
            alerts.report(report);
        }
        return report;
    }

    /** Names and values in turn. A value that is not known is left out. */
    static Map<String, Object> entry(@Nullable Object... pairs) {
        Map<String, Object> entry = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i + 1] != null) {
                entry.put((String) pairs[i], pairs[i + 1]);
            }
        }
        return entry;
    }

    static BigDecimal percent(long part, long whole) {
        return BigDecimal.valueOf(100 * part)
                .divide(BigDecimal.valueOf(Math.max(1, whole)), 2, RoundingMode.HALF_UP);
    }
}
