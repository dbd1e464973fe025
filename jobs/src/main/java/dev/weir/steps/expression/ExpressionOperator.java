package dev.weir.steps.expression;

import dev.weir.core.row.Event;
import dev.weir.core.rule.Figure;
import dev.weir.core.text.BadValue;
import dev.weir.runtime.ledger.Accounts;
import dev.weir.runtime.ledger.CountingOperator;
import dev.weir.table.Compiled;
import dev.weir.table.Expression;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.functions.FunctionContext;
import org.jspecify.annotations.Nullable;

/** Evaluates a step's expressions on each row. */
final class ExpressionOperator extends CountingOperator<Event, Event> {

    private static final long serialVersionUID = 1L;

    private final List<Expression> expressions;
    private final int[] targets;
    private final int width;
    private transient List<Compiled.Evaluation> evaluations;

    ExpressionOperator(Accounts accounts, List<Expression> expressions, int[] targets, int width) {
        super(accounts);
        this.expressions = expressions;
        this.targets = targets;
        this.width = width;
    }

    @Override
    public void open() throws Exception {
        super.open();
        FunctionContext context = new FunctionContext(null, getUserCodeClassloader(), null);
        evaluations =
                expressions.stream()
                        .map(expression -> expression.open(context, accounts.zone()))
                        .toList();
    }

    @Override
    public void processElement(StreamRecord<Event> record) {
        Event row = record.getValue();
        try {
            if (targets[0] != ExpressionStep.FILTER) {
                send(computed(row));
            } else if (Boolean.TRUE.equals(evaluations.get(0).of(row.values()))) {
                send(row);
            } else {
                counters.settle(row, Figure.FILTERED);
            }
        } catch (BadValue e) {
            counters.reject(row, e.reason());
        }
    }

    private Event computed(Event row) throws BadValue {
        @Nullable Object[] values = Arrays.copyOf(row.values(), width);
        for (int i = 0; i < targets.length; i++) {
            values[targets[i]] = evaluations.get(i).of(values);
        }
        return row.withValues(values);
    }
}
