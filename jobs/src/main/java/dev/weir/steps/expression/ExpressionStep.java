package dev.weir.steps.expression;

import dev.weir.core.row.Column;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import dev.weir.table.Compiler;
import dev.weir.table.Expression;
import dev.weir.wire.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code where} or {@code compute}.
 *
 * @param targets for each expression, the column that it fills, or {@link #FILTER}
 */
public record ExpressionStep(
        String name, Schema schema, List<Expression> expressions, int[] targets)
        implements Step.OnRows {

    static final int FILTER = -1;

    public static @Nullable ExpressionStep where(Value step, StepContext context) {
        Expression condition = Compiler.condition(step, context.schema(), context.zone());
        return condition == null
                ? null
                : new ExpressionStep(
                        context.name("where"),
                        context.schema(),
                        List.of(condition),
                        new int[] {FILTER});
    }

    /** An expression may use the ones before it. One that is named like a column replaces it. */
    public static ExpressionStep compute(Value step, StepContext context) {
        List<Column> columns = new ArrayList<>(context.schema().columns());
        List<Expression> expressions = new ArrayList<>();
        IntStream.Builder targets = IntStream.builder();
        if (step.entries().isEmpty()) {
            step.fail("write 'name: expression' pairs, as in {total: price * quantity}");
        }
        for (Value entry : step.entries()) {
            Schema before = new Schema(columns);
            Expression expression = Compiler.compile(entry, before, context.zone());
            Column column =
                    new Column(entry.name(), expression == null ? Type.DOUBLE : expression.type());
            int target = before.indexOf(entry.name());
            if (target < 0) {
                target = columns.size();
                columns.add(column);
            }
            columns.set(target, column);
            if (expression != null) {
                expressions.add(expression);
                targets.add(target);
            }
        }
        return new ExpressionStep(
                context.name("compute"),
                new Schema(columns),
                expressions,
                targets.build().toArray());
    }

    /** Adds a condition's value after the row's columns, for a step that needs it. */
    public static ExpressionStep appending(String name, Expression condition, Schema schema) {
        return new ExpressionStep(
                name,
                schema.plus(name, condition.type()),
                List.of(condition),
                new int[] {schema.size()});
    }

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.REJECTS_ROWS);
    }

    @Override
    public List<String> review() {
        return List.of(
                (targets[0] == FILTER
                                ? "Rows that do not meet the condition are counted as filtered. "
                                : "")
                        + "A row on which an expression fails is rejected. It keeps no state.");
    }

    @Override
    public DataStream<Event> wire(DataStream<Event> rows, Wiring wiring) {
        return wiring.chain(
                rows,
                name,
                Codec.EVENT,
                new ExpressionOperator(
                        wiring.accounts(), List.copyOf(expressions), targets, schema.size()));
    }
}
