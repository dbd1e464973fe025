package dev.weir.step;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a step's parser knows of the job so far. */
public final class StepContext {

    /** A backfill advances by the drift some ten times a second, so a short one would slow it. */
    private static final long MIN_DRIFT = 30 * 60_000;

    private final Map<String, Input> inputs;
    private final Input main;
    private final List<Input> others = new ArrayList<>();
    private final Map<String, Integer> names = new HashMap<>();
    private Schema schema;

    public StepContext(Map<String, Input> inputs, Input main) {
        this.inputs = inputs;
        this.main = main;
        this.schema = main.schema();
    }

    public Input main() {
        return main;
    }

    public ZoneId zone() {
        return main.layout().zone();
    }

    /** The columns of the rows that reach this step. */
    public Schema schema() {
        return schema;
    }

    public void advance(Schema next) {
        schema = next;
    }

    /** {@code where} for the first of its kind, then {@code where-2}. */
    public String name(String kind) {
        int count = names.merge(kind, 1, Integer::sum);
        return count == 1 ? kind : kind + "-" + count;
    }

    public void requireTime(Value step, Input input) {
        if (!input.layout().hasTime()) {
            step.failAlso(
                    "it needs event time; give the input '" + input.name() + "' a time: column");
        }
    }

    /** Takes another input into the job. Null if the name is wrong. */
    public @Nullable Input use(Value name) {
        Input input = inputs.get(name.choice("input", List.copyOf(inputs.keySet())));
        if (input != null
                && (input.name().equals(main.name())
                        || others.stream().anyMatch(other -> other.name().equals(input.name())))) {
            name.fail(
                    "'"
                            + input.name()
                            + "' is already in use; declare it again under another name");
            return null;
        }
        if (input != null) {
            others.add(0, input);
        }
        return input;
    }

    /** Takes another input that must be a stream with event time. */
    public @Nullable Input useStream(Value name) {
        Input input = use(name);
        if (input != null && !(input.origin() instanceof Feed)) {
            name.fail("a jdbc input can only be a lookup's table");
            return null;
        }
        if (input != null) {
            requireTime(name, input);
        }
        return input;
    }

    /**
     * The inputs by number: the main one, then the others from last to first. Stored rows carry
     * these numbers, and so a last step's second input is always 1, whatever lookups are added.
     */
    public List<Input> used() {
        return Stream.concat(Stream.of(main), others.stream()).toList();
    }

    /** Takes a lookup's table, which is read only to its end if the main input has one. */
    public @Nullable Input useTable(Value name) {
        Input table = use(name);
        if (table != null && main.isBounded() && table.origin() instanceof Feed feed) {
            table = new Input(table.name(), feed.bounded(), table.layout(), table.watermarkWait());
            others.set(0, table);
        }
        return table;
    }

    /**
     * How far the main input and another may run apart before the faster is paused, given how long
     * their rows are kept anyway. Only topics can be paused, and never for one that may not resume.
     */
    public long maxDrift(Input other, long retention) {
        boolean aligned =
                Stream.of(main, other)
                        .map(Input::feed)
                        .allMatch(feed -> feed.stampsRows() && !feed.canStall());
        return aligned ? Math.max(MIN_DRIFT, retention) : Time.FOREVER;
    }

    public long ttl(Value step) {
        Value ttl =
                step.require(
                        "ttl",
                        "say how long a key is kept after its newest event, such as 30 d, or write forever");
        long millis = ttl.durationOr("forever");
        if (ttl.isGood() && millis != Time.FOREVER) {
            requireTime(ttl, main);
        }
        return millis;
    }

    /** Reads {@code name: function(column)} pairs. */
    public Aggregates aggregates(Value step) {
        Value all =
                step.require(
                        "aggregates", "write some, as in {orders: count(), revenue: sum(amount)}");
        List<Aggregate> aggregates = new ArrayList<>();
        for (Value entry : all.entries()) {
            try {
                aggregates.add(Aggregate.parse(entry.name(), entry.text(), schema));
            } catch (BadValue e) {
                entry.fail(e.reason());
            }
        }
        if (all.entries().isEmpty()) {
            all.fail("write at least one, as in {orders: count()}");
        }
        return new Aggregates(aggregates);
    }

    public String signature(Aggregates aggregates) {
        return aggregates.list().stream()
                .map(aggregate -> aggregate.signature(schema))
                .toList()
                .toString();
    }
}
