package dev.weir.job;

import dev.weir.connector.Console;
import dev.weir.connector.Destination;
import dev.weir.core.row.Event;
import dev.weir.runtime.ledger.Accounts;
import dev.weir.runtime.ledger.Ledger;
import dev.weir.runtime.ledger.Observer;
import dev.weir.runtime.state.CacheSize;
import dev.weir.step.Step;
import dev.weir.step.Wiring;
import dev.weir.wire.Codec;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** Builds a plan's Flink graph: inputs, steps, the ledger and the outputs. */
public final class Graph {

    private Graph() {}

    public static void build(Plan plan, StreamExecutionEnvironment env, Observer.Handle observer) {
        int caches = 1 + (int) plan.steps().stream().filter(step -> step.rule() != null).count();
        Destination console = new Console(observer);
        Wiring wiring =
                new Wiring(
                        env,
                        new Wiring.Job(
                                plan.inputs(),
                                plan.last().shape().schema(),
                                plan.traits(),
                                plan.signature(),
                                CacheSize.of(env.getConfiguration(), caches),
                                plan.outputs().getOrDefault(Plan.RESULTS, console).isKeyed(),
                                observer));
        Accounts asRead = wiring.accounts();

        DataStream<Event> rows = wiring.read(plan.main(), plan.last().maxDrift());
        for (Step.OnRows step : plan.rowSteps()) {
            rows = step.wire(rows, wiring);
            wiring.advance(step.schema());
        }
        write(plan.last().wire(rows, wiring), plan, Plan.RESULTS, console);

        SingleOutputStreamOperator<@Nullable Object[]> ledger =
                wiring.notices()
                        .transform(
                                Ledger.UID,
                                Codec.ROW.info(),
                                new Ledger(asRead, plan.signature(), observer))
                        .uid(Ledger.UID)
                        .setParallelism(1);
        write(ledger, plan, Plan.LATE, console);
        write(ledger.getSideOutput(Ledger.REJECTED), plan, Plan.REJECTED, console);
    }

    private static void write(
            DataStream<@Nullable Object[]> rows, Plan plan, String output, Destination console) {
        Destination destination = plan.outputs().getOrDefault(output, console);
        // The uid names the place, so that a replaced output never inherits another's transactions.
        rows.sinkTo(destination.sink(plan.writing(output)))
                .name(output)
                .uid(output + " to " + destination.identity())
                .setParallelism(rows.getParallelism());
    }
}
