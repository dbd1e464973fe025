package dev.weir.step;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.connector.Intake;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.runtime.PairOperator;
import dev.weir.runtime.RuleOperator;
import dev.weir.runtime.ledger.Accounts;
import dev.weir.runtime.ledger.CountingOperator;
import dev.weir.runtime.ledger.Notices;
import dev.weir.runtime.ledger.Observer;
import dev.weir.runtime.state.CacheSize;
import dev.weir.runtime.state.StateSignature;
import dev.weir.wire.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds a job's sources and operators to the Flink graph, each with a name, a uid and its counters.
 */
public final class Wiring {

    /**
     * What holds for the whole job.
     *
     * @param identifyResults whether the results' destination needs a key for every row
     */
    public record Job(
            List<Input> inputs,
            Schema results,
            Set<Step.Trait> traits,
            StateSignature signature,
            CacheSize cacheSize,
            boolean identifyResults,
            Observer.Handle observer) {}

    private record KeyOf<I>(Rule<I> rule) implements KeySelector<I, Key> {
        @Override
        public Key getKey(I input) {
            return rule.keyOf(input);
        }
    }

    private final StreamExecutionEnvironment env;
    private final Job job;
    private final List<DataStream<@Nullable Object[]>> notices = new ArrayList<>();
    private Accounts accounts;

    public Wiring(StreamExecutionEnvironment env, Job job) {
        this.env = env;
        this.job = job;
        this.accounts =
                new Accounts(
                        job.inputs.stream().map(Input::account).toList(), job.results,
                        job.inputs.get(0).layout().zone(), job.observer);
    }

    public Job job() {
        return job;
    }

    /** The inputs, with the main one's columns as they reach the step being wired. */
    public Accounts accounts() {
        return accounts;
    }

    public void advance(Schema schema) {
        accounts = accounts.withMainSchema(schema);
    }

    /** An input's rows. */
    public DataStream<Event> read(Input input, long maxDrift) {
        int number = job.inputs.indexOf(input);
        Feed.Reading reading =
                new Feed.Reading(
                        number,
                        number == 0 && job.traits.contains(Step.Trait.REJECTS_ROWS),
                        null,
                        maxDrift);
        // Only a single reader ends on the same watermark in every run: its partitions' highest.
        boolean single = input.isBounded() && job.traits.contains(Step.Trait.EXPIRES_KEYS);
        int parallelism = single ? 1 : Math.min(env.getParallelism(), input.feed().partitions());
        return intake(source(input, reading, parallelism), input, reading);
    }

    /** A table's rows and tombstones, from one subtask, with the watermarks that a gate lets by. */
    public DataStream<Event> readTable(
            Input table, int[] key, OneInputStreamOperator<Event, Event> gate) {
        Feed.Reading reading =
                new Feed.Reading(job.inputs.indexOf(table), false, key, Time.FOREVER);
        return intake(
                chain(source(table, reading, 1), "load-" + table.name(), Codec.EVENT, gate),
                table,
                reading);
    }

    private DataStream<Event> source(Input input, Feed.Reading reading, int parallelism) {
        return input.feed()
                .source(env, input, reading)
                .setParallelism(parallelism)
                .uid("source-" + input.name());
    }

    private DataStream<Event> intake(DataStream<Event> source, Input input, Feed.Reading reading) {
        return chain(
                source,
                "intake-" + input.name(),
                Codec.EVENT,
                new Intake(input, reading, accounts, job.signature));
    }

    /** An operator in the same task as its input, so that it keeps each partition's order. */
    public <I, O> DataStream<O> chain(
            DataStream<I> input,
            String name,
            Codec<O> type,
            OneInputStreamOperator<I, O> operator) {
        return add(input, name, type, operator, input.getParallelism());
    }

    /**
     * A keyed step that passes rows on. After a single reader it is one subtask, and keeps the
     * order.
     */
    public DataStream<Event> forwarding(
            DataStream<Event> rows,
            @Nullable DataStream<Event> table,
            String name,
            Rule<Event> rule) {
        return table == null
                ? keyed(rows, name, Codec.EVENT, rule, rows.getParallelism())
                : paired(rows, table, name, Codec.EVENT, rule, rows.getParallelism());
    }

    /** A keyed step that makes results of two inputs. */
    public DataStream<@Nullable Object[]> results(
            DataStream<Event> rows, DataStream<Event> others, String name, Rule<Event> rule) {
        return paired(rows, others, name, Codec.ROW, rule, env.getParallelism());
    }

    private <O> DataStream<O> paired(
            DataStream<Event> rows,
            DataStream<Event> others,
            String name,
            Codec<O> type,
            Rule<Event> rule,
            int parallelism) {
        SingleOutputStreamOperator<O> stream =
                rows.connect(others)
                        .keyBy(new KeyOf<>(rule), new KeyOf<>(rule), Codec.KEY.info())
                        .transform(name, type.info(), new PairOperator<>(rule, setup()))
                        .uid(name)
                        .setParallelism(parallelism);
        notices.add(stream.getSideOutput(Notices.TAG));
        return stream;
    }

    private RuleOperator.Setup setup() {
        return new RuleOperator.Setup(
                accounts,
                job.signature,
                job.cacheSize,
                job.identifyResults,
                job.inputs.get(0).feed().partitions() == 1);
    }

    /** A keyed step that makes results. */
    public <I> DataStream<@Nullable Object[]> results(
            DataStream<I> input, String name, Rule<I> rule) {
        return keyed(input, name, Codec.ROW, rule, env.getParallelism());
    }

    private <I, O> DataStream<O> keyed(
            DataStream<I> input, String name, Codec<O> type, Rule<I> rule, int parallelism) {
        return add(
                input.keyBy(new KeyOf<>(rule), Codec.KEY.info()),
                name,
                type,
                new RuleOperator<>(rule, setup()),
                parallelism);
    }

    private <I, O> DataStream<O> add(
            DataStream<I> input,
            String name,
            Codec<O> type,
            OneInputStreamOperator<I, O> operator,
            int parallelism) {
        SingleOutputStreamOperator<O> stream =
                input.transform(name, type.info(), operator).uid(name).setParallelism(parallelism);
        if (operator instanceof CountingOperator) {
            notices.add(stream.getSideOutput(Notices.TAG));
        }
        return stream;
    }

    /** Every operator's counts, late rows and rejected rows. */
    @SuppressWarnings("unchecked")
    public DataStream<@Nullable Object[]> notices() {
        return notices.stream().reduce((first, second) -> first.union(second)).orElseThrow();
    }
}
