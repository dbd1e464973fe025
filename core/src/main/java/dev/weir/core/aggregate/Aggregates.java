package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Column;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A step's aggregates, and the operations on an array of their accumulators. */
public final class Aggregates implements Serializable {

    private static final long serialVersionUID = 1L;

    private final Aggregate[] aggregates;
    private final boolean timed;

    public Aggregates(List<Aggregate> aggregates) {
        this(aggregates, true);
    }

    /** Unless they are {@code timed}, rows are in the order of their positions alone. */
    public Aggregates(List<Aggregate> aggregates, boolean timed) {
        this.timed = timed;
        this.aggregates = aggregates.toArray(Aggregate[]::new);
    }

    public List<Aggregate> list() {
        return List.of(aggregates);
    }

    public Aggregates only(Predicate<Aggregate> wanted) {
        return new Aggregates(list().stream().filter(wanted).toList(), timed);
    }

    public Aggregate get(int index) {
        return aggregates[index];
    }

    public int size() {
        return aggregates.length;
    }

    public Schema columns() {
        return new Schema(list().stream().map(Aggregate::resultColumn).toList());
    }

    public Accumulator[] create() {
        Accumulator[] totals = new Accumulator[aggregates.length];
        for (int i = 0; i < totals.length; i++) {
            totals[i] = aggregates[i].create(timed);
        }
        return totals;
    }

    public void add(Accumulator[] totals, Event row) {
        for (int i = 0; i < totals.length; i++) {
            int column = aggregates[i].column();
            Object value = column == Aggregate.EVERY_ROW ? row : row.value(column);
            if (value != null) {
                totals[i].add(value, row);
            }
        }
    }

    /** Puts the results in {@code row} from {@code start} on, and warns of any that overflowed. */
    public void export(
            Accumulator[] totals, @Nullable Object[] row, int start, KeyContext context) {
        for (int i = 0; i < totals.length; i++) {
            row[start + i] = totals[i].result(context);
            if (row[start + i] == null && totals[i].overflowed()) {
                context.warn(aggregates[i].overflowWarning());
            }
        }
    }

    public Accumulator[] read(BytesIn in) {
        Accumulator[] totals = create();
        for (Accumulator total : totals) {
            total.read(in);
        }
        return totals;
    }

    /** For example {@code orders=3 revenue=51.00}. */
    public String describe(Accumulator[] totals, ZoneId zone) {
        StringJoiner text = new StringJoiner(" ");
        for (int i = 0; i < totals.length; i++) {
            Column column = aggregates[i].resultColumn();
            text.add(column.name() + "=" + Values.text(totals[i].result(), column.type(), zone));
        }
        return text.toString();
    }

    public static void merge(Accumulator[] into, Accumulator[] from) {
        for (int i = 0; i < into.length; i++) {
            into[i].merge(from[i]);
        }
    }

    public static void settle(Accumulator[] totals, KeyContext context) {
        for (Accumulator total : totals) {
            total.settle(context);
        }
    }

    public static void free(Accumulator[] totals, KeyContext context) {
        for (Accumulator total : totals) {
            total.free(context);
        }
    }

    /** Whether a merge of any number of totals is as small as one. */
    public boolean haveFixedSize() {
        return list().stream()
                .map(Aggregate::function)
                .noneMatch(
                        function ->
                                function == Aggregator.COUNT_DISTINCT
                                        || function == Aggregator.COLLECT);
    }

    public static void write(Accumulator[] totals, BytesOut out) {
        for (Accumulator total : totals) {
            total.write(out);
        }
    }

    public static long weight(Accumulator[] totals) {
        long sum = 24;
        for (Accumulator total : totals) {
            sum += total.weight();
        }
        return sum;
    }
}
