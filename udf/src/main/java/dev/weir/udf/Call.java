package dev.weir.udf;

import dev.weir.core.row.Event;
import dev.weir.core.rule.Change;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Rule;
import dev.weir.core.window.WindowInput;
import dev.weir.core.window.WindowRule;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * One call of a process table function: its rule, its tables and the layout of its output.
 *
 * @param results the columns of the rule's results
 * @param revised whether those end with {@code change} and {@code revision}; if not, a {@code
 *     change} is added
 * @param closes whether a key's results must stay closed after its pages are freed
 */
record Call(
        Rule<?> rule,
        List<TableArgument> tables,
        List<SqlColumn> results,
        boolean revised,
        boolean closes)
        implements Serializable {

    static final String LATE = "late";
    static final String REJECTED = "rejected";

    DataType outputType() {
        List<DataTypes.Field> fields = new ArrayList<>();
        results.forEach(column -> fields.add(DataTypes.FIELD(column.name(), column.sqlType())));
        if (!revised) {
            fields.add(DataTypes.FIELD("change", DataTypes.STRING()));
        }
        for (int i = 0; i < tables.size(); i++) {
            fields.add(
                    DataTypes.FIELD(
                            tables.size() == 1 ? "late_row" : i == 0 ? "late_left" : "late_right",
                            tables.get(i).rowType()));
        }
        return DataTypes.ROW(fields);
    }

    Row result(@Nullable Object[] values) {
        Row row = blank(Change.INSERT);
        for (int i = 0; i < results.size(); i++) {
            row.setField(i, results.get(i).toSql(values[i]));
        }
        return row;
    }

    /** An input row that could not be used, or not fully. */
    Row report(String change, int table, Row input) {
        Row row = blank(change);
        row.setField(row.getArity() - tables.size() + table, input);
        return row;
    }

    private Row blank(String change) {
        Row row = Row.withPositions(results.size() + (revised ? 0 : 1) + tables.size());
        row.setField(revised ? results.size() - 2 : results.size(), change);
        return row;
    }

    @SuppressWarnings("unchecked")
    void accept(Event row, KeyContext context) {
        if (rule instanceof WindowRule windows) {
            windows.onInput(new WindowInput.Single(row), context);
        } else {
            ((Rule<Event>) rule).onInput(row, context);
        }
    }
}
