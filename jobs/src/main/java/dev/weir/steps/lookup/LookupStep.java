package dev.weir.steps.lookup;

import static java.util.Objects.requireNonNull;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.connector.file.FileFeed;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.core.lookup.Enrichment;
import dev.weir.core.lookup.LookupRule;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.jobfile.Value;
import dev.weir.runtime.ledger.Accounts;
import dev.weir.runtime.ledger.CountingOperator;
import dev.weir.step.KeyPairs;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import dev.weir.wire.Codec;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies;
import org.apache.flink.streaming.util.retryable.RetryPredicates;
import org.jspecify.annotations.Nullable;

/** Adds a table's columns to each row. */
public record LookupStep(
        String name,
        Schema schema,
        Input table,
        KeyPairs pairs,
        int[] take,
        Enrichment enrichment,
        CacheSettings cache)
        implements Step.OnRows {

    public static final List<String> KEYS = List.of("table", "key", "take", "required", "cache");

    private static final int MAX_IN_FLIGHT = 256;
    private static final long TIMEOUT_SECONDS = 30;

    public static @Nullable LookupStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        Input table = context.useTable(step.require("table", "name the input to look in"));
        boolean required = step.get("required").flag(false);
        CacheSettings cache = CacheSettings.parse(step.get("cache"));
        if (table == null) {
            return null;
        }
        if (table.layout().hasTime()) {
            context.requireTime(step, context.main());
        }
        if (table.origin() instanceof KafkaFeed topic && !topic.start().equals("earliest")) {
            step.get("table")
                    .fail("a table is read whole; remove start: from '" + table.name() + "'");
        }
        KeyPairs pairs = KeyPairs.required(step, context.schema(), table);
        int[] take =
                step.require("take", "list the table's columns to add to each row")
                        .columns(table.schema());
        return new LookupStep(
                "lookup-" + table.name(),
                context.schema().plus(table.schema().select(take)),
                table,
                pairs,
                take,
                new Enrichment(table.name(), take.length, required),
                cache);
    }

    @Override
    public @Nullable LookupRule rule() {
        if (!(table.origin() instanceof Feed feed)) {
            return null;
        }
        return new LookupRule(
                pairs.ours(),
                pairs.theirs(),
                take,
                enrichment,
                new LookupRule.Table(
                        table.layout().hasTime(), feed instanceof KafkaFeed, !feed.isBounded()));
    }

    @Override
    public Schema key() {
        return table.schema().select(pairs.theirs());
    }

    @Override
    public Set<Trait> traits() {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (enrichment.required() || rule() == null) {
            traits.add(Trait.REJECTS_ROWS);
        }
        if (table.layout().hasTime() && !table.isBounded()) {
            traits.add(Trait.FINDS_LATE_ROWS);
        }
        return traits;
    }

    @Override
    public Map<String, String> signature() {
        // Rows that wait for the table are in state too.
        return Map.of(
                "key",
                key().toString(),
                "columns",
                schema.toString(),
                "time",
                table.layout().hasTime() ? table.schema().name(table.layout().time()) : "none");
    }

    @Override
    public List<String> review() {
        boolean versioned = table.layout().hasTime();
        String seen =
                versioned
                        ? "A row sees the table as it was at the row's time."
                        : table.origin() instanceof FileFeed
                                ? "The table is read once, before the first row."
                                : "A row sees the table as it is at that moment, so a replay may differ.";
        return List.of(
                seen
                        + " A row without a partner is "
                        + (enrichment.required()
                                ? "rejected."
                                : "kept with nulls, and counted as unmatched."),
                rule() == null
                        ? "State: the lookups in flight. "
                                + (versioned ? "Nothing is cached." : cache.review())
                        : "State: the whole table" + (versioned ? ", with every version." : "."));
    }

    @Override
    public DataStream<Event> wire(DataStream<Event> rows, Wiring wiring) {
        LookupRule rule = rule();
        if (rule == null) {
            return wireDatabase(rows, (SqlTable) table.origin(), wiring);
        }
        KafkaFeed growing =
                table.origin() instanceof KafkaFeed topic && !topic.isBounded() ? topic : null;
        DataStream<Event> entries =
                wiring.readTable(
                        table, pairs.theirs(), new TableGate(growing, table.layout().hasTime()));
        return wiring.forwarding(rows, entries, name, rule);
    }

    private DataStream<Event> wireDatabase(DataStream<Event> rows, SqlTable source, Wiring wiring) {
        AsyncRetryStrategy<Event> retries =
                new AsyncRetryStrategies.ExponentialBackoffDelayRetryStrategyBuilder<Event>(
                                6, 250, 4_000, 2)
                        .ifException(RetryPredicates.HAS_EXCEPTION_PREDICATE)
                        .build();
        DatabaseLookup lookup =
                new DatabaseLookup(
                        new TableQuery(source, table.layout(), pairs.theirs(), take),
                        pairs.ours(),
                        enrichment,
                        cache);
        DataStream<Event> answered =
                AsyncDataStream.orderedWaitWithRetry(
                                rows,
                                lookup,
                                TIMEOUT_SECONDS,
                                TimeUnit.SECONDS,
                                MAX_IN_FLIGHT,
                                retries)
                        .returns(Codec.EVENT.info())
                        .name(name)
                        .uid(name + "-query")
                        .setParallelism(rows.getParallelism());
        return wiring.chain(
                answered, name + "-rejections", Codec.EVENT, new Sieve(wiring.accounts()));
    }

    /** An asynchronous function has no side output, so it marks rows and this sets them aside. */
    private static final class Sieve extends CountingOperator<Event, Event> {

        private static final long serialVersionUID = 1L;

        Sieve(Accounts accounts) {
            super(accounts);
        }

        @Override
        public void processElement(StreamRecord<Event> record) {
            Event row = record.getValue();
            if (row.isRow()) {
                send(row);
            } else {
                counters.reject(row, requireNonNull(row.reason()));
            }
        }
    }
}
