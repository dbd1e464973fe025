package dev.weir.steps.aggregate;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.AggregateCall;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import dev.weir.plan.StreamType;
import dev.weir.table.Compiler;
import dev.weir.table.Expression;
import dev.weir.table.RowFunction;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A step's {@code aggregates}.
 *
 * @param columns those of a row with its arguments
 * @param arguments adds their expressions after the row's columns; null if they have none
 */
public record AggregateSettings(
        Aggregates aggregates, Schema columns, @Nullable RowFunction arguments, String signature) {
    /** An argument with a filter is an expression that is null where the filter is not met. */
    private static final class Expressions extends AggregateCall.Arguments {
        private final Schema rows;
        private final ZoneId zone;
        private final List<Expression> added = new ArrayList<>();

        Expressions(Schema rows, ZoneId zone) {
            super(rows);
            this.rows = rows;
            this.zone = zone;
        }

        @Override
        protected int column(String argument, @Nullable String filter) throws BadValue {
            int plain = named(argument);
            if (filter == null && (plain >= 0 || argument.matches("\\p{L}[\\p{L}\\d_]*|`[^`]*`"))) {
                return super.column(argument, null);
            }
            String value =
                    plain >= 0 && plain < rows.size()
                            ? "`" + rows.name(plain).replace("`", "``") + "`"
                            : argument;
            String text =
                    filter == null
                            ? value
                            : "CASE WHEN " + filter.strip() + " THEN " + value + " END";
            if (schema.indexOf(text) < 0) {
                Expression expression = Compiler.compile(argument, text, rows, zone);
                added.add(expression);
                schema =
                        schema.plus(
                                text,
                                plain >= 0 && rows.size() > plain
                                        ? rows.type(plain)
                                        : expression.type());
            }
            return schema.indexOf(text);
        }
    }

    /** Reads {@code name: function(arguments)} pairs. {@code inFrame} allows {@code previous}. */
    public static AggregateSettings parse(
            Value step, StreamType rows, ZoneId zone, boolean inFrame) {
        Value all =
                step.require(
                        "aggregates", "write some, as in {orders: count(), revenue: sum(amount)}");
        Expressions columns = new Expressions(rows.schema(), zone);
        List<Aggregate> aggregates = new ArrayList<>();
        for (Value entry : all.entries()) {
            try {
                aggregates.add(
                        AggregateCall.parse(entry.text()).bind(entry.name(), columns, inFrame));
            } catch (BadValue e) {
                entry.fail(e.reason());
            }
        }
        if (all.entries().isEmpty()) {
            all.fail("write at least one, as in {orders: count()}");
        }
        int width = columns.schema().size();
        return new AggregateSettings(
                new Aggregates(aggregates, rows.timing().timed()),
                columns.schema(),
                columns.added.isEmpty()
                        ? null
                        : new RowFunction(
                                List.copyOf(columns.added),
                                IntStream.range(rows.schema().size(), width).toArray(),
                                width,
                                null),
                aggregates.stream()
                        .map(aggregate -> aggregate.signature(columns.schema()))
                        .toList()
                        .toString());
    }
}
