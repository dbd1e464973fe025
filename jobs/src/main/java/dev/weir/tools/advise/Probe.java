package dev.weir.tools.advise;

import dev.weir.connector.Input;
import dev.weir.connector.OutputSchema;
import dev.weir.core.join.Bounds;
import dev.weir.core.join.JoinColumns;
import dev.weir.core.join.JoinRule;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.row.Values;
import dev.weir.step.Step;
import dev.weir.step.Wiring;
import dev.weir.steps.activeset.ActiveSetStep;
import dev.weir.steps.join.JoinStep;
import dev.weir.wire.Codec;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a job's last step. It taps the rows that would reach it, and for a join has
 * Flink find the pairs within the horizon, whose two times are its results.
 */
record Probe(Step.Last real, @Nullable Bounds horizon) implements Step.Last {

    static @Nullable Input secondInput(Step.Last step) {
        return step instanceof JoinStep join
                ? join.right()
                : step instanceof ActiveSetStep set ? set.attached() : null;
    }

    @Override
    public String name() {
        return "probe";
    }

    @Override
    public OutputSchema shape() {
        return OutputSchema.appended(
                Schema.of().plus("left", Type.TIMESTAMP).plus("right", Type.TIMESTAMP));
    }

    @Override
    public Set<Trait> traits() {
        return real.traits();
    }

    @Override
    public List<String> review() {
        return List.of();
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        Tap last = new Tap(Tap.LAST, Schema.of());
        DataStream<Event> left =
                last.wire(
                        real instanceof ActiveSetStep set
                                ? set.condition().wire(rows, wiring)
                                : rows,
                        wiring);
        Input second = secondInput(real);
        DataStream<Event> right =
                second == null
                        ? null
                        : last.wire(
                                new Tap(Tap.READ, second.schema())
                                        .wire(wiring.read(second, Time.FOREVER), wiring),
                                wiring);
        if (!(real instanceof JoinStep join) || right == null || horizon == null) {
            return (right == null ? left : left.union(right))
                    .<@Nullable Object[]>flatMap((row, out) -> {}, Codec.ROW.info());
        }
        JoinColumns times =
                new JoinColumns(
                        join.columns().leftKey(),
                        join.columns().rightKey(),
                        new int[] {wiring.accounts().inputs().get(0).schema().size()},
                        new int[] {join.right().schema().size()});
        DataStream<@Nullable Object[]> pairs =
                wiring.results(
                        withTime(left),
                        withTime(right),
                        name(),
                        new JoinRule(times, horizon, false, false));
        return pairs.map(
                pair -> Arrays.copyOfRange(pair, pair.length - 2, pair.length), Codec.ROW.info());
    }

    private static DataStream<Event> withTime(DataStream<Event> rows) {
        return rows.map(
                row -> row.withValues(Values.concat(row.values(), new Object[] {row.time()})),
                Codec.EVENT.info());
    }
}
