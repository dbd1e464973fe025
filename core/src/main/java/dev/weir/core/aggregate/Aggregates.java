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
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A step's aggregates, and the operations on an array of their accumulators. */
public final class Aggregates implements Serializable {

    private static final long serialVersionUID = 1L;

    private final Aggregate[] aggregates;
    private final boolean timed;
    private final Schema arguments;

    public Aggregates(List<Aggregate> aggregates) {
        this(aggregates, true, Schema.of());
    }

    /**
     * @param timed if not, rows are in the order of their positions alone
     * @param arguments the columns of the rows, by which stored totals are matched after an edit
     */
    public Aggregates(List<Aggregate> aggregates, boolean timed, Schema arguments) {
        this.timed = timed;
        this.arguments = arguments;
        this.aggregates = aggregates.toArray(Aggregate[]::new);
    }

    public List<Aggregate> list() {
        return List.of(aggregates);
    }

    public Aggregates only(Predicate<Aggregate> wanted) {
        return new Aggregates(list().stream().filter(wanted).toList(), timed, arguments);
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

    /** For each of the former aggregates, the index of the one that takes over its state, or -1. */
    public int[] heirsOf(Aggregates former) {
        int[] heirs = new int[former.size()];
        Arrays.fill(heirs, -1);
        BitSet taken = new BitSet();
        // Two percentiles of a column have the same state, so namesakes choose first.
        for (boolean byName : new boolean[] {true, false}) {
            for (int was = 0; was < heirs.length; was++) {
                for (int now = 0; now < size() && heirs[was] < 0; now++) {
                    if (!taken.get(now)
                            && get(now).signature(arguments)
                                    .equals(former.get(was).signature(former.arguments))
                            && (!byName || get(now).name().equals(former.get(was).name()))) {
                        heirs[was] = now;
                        taken.set(now);
                    }
                }
            }
        }
        return heirs;
    }

    /** Reads totals that the former aggregates wrote. Those of added ones are empty. */
    public Accumulator[] inherit(Aggregates former, BytesIn in, List<Consumer<KeyContext>> toFree) {
        Accumulator[] totals = create();
        int[] heirs = heirsOf(former);
        for (int was = 0; was < heirs.length; was++) {
            Accumulator total = heirs[was] < 0 ? former.get(was).create(timed) : totals[heirs[was]];
            total.read(in);
            if (heirs[was] < 0) {
                toFree.add(total::free);
            }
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
