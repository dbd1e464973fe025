package dev.weir.core.aggregate;

import dev.weir.core.row.Column;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Names;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A named aggregate over one column, such as {@code revenue: sum(amount)}.
 *
 * @param column the column's index, or {@link #EVERY_ROW}
 */
public record Aggregate(String name, Aggregator function, int column, Type input)
        implements Serializable {

    /** The column of {@code count()}. */
    public static final int EVERY_ROW = -1;

    private static final Pattern CALL = Pattern.compile("\\s*(\\w+)\\s*\\((.*)\\)\\s*");

    /** Reads {@code function(column)}; the column may be in backticks. */
    public static Aggregate parse(String name, String call, Schema schema) throws BadValue {
        Matcher parts = CALL.matcher(call);
        if (!parts.matches()) {
            throw new BadValue(
                    "'" + call + "' is not an aggregate; write one like sum(amount) or count()");
        }
        String label = parts.group(1).toLowerCase(Locale.ROOT);
        if (!Aggregator.labels().contains(label)) {
            throw new BadValue(Names.unknown("aggregate", label, Aggregator.labels()));
        }
        Aggregator function = Aggregator.valueOf(label.toUpperCase(Locale.ROOT));
        String columnName = parts.group(2).strip().replaceAll("^`(.*)`$", "$1");
        if (columnName.isEmpty() || columnName.equals("*")) {
            if (function != Aggregator.COUNT) {
                throw new BadValue(label + " needs a column, as in " + label + "(amount)");
            }
            return new Aggregate(name, function, EVERY_ROW, Type.BOOLEAN);
        }
        int column = schema.indexOf(columnName);
        if (column < 0) {
            boolean expression = columnName.matches("(?s).*[+*/(].*");
            throw new BadValue(
                    expression
                            ? label
                                    + " takes a column, and there is no '"
                                    + columnName
                                    + "'; compute an expression as a column first"
                            : Names.unknown("column", columnName, schema.names()));
        }
        if (!function.accepts(schema.type(column))) {
            throw new BadValue(
                    label
                            + " needs a number, but '"
                            + columnName
                            + "' is a "
                            + schema.type(column));
        }
        return new Aggregate(name, function, column, schema.type(column));
    }

    public Column resultColumn() {
        return new Column(name, function.resultType(input));
    }

    /** What the user is told when a result is null for being too large. */
    public String overflowWarning() {
        return "'" + name + "' passed its limit (" + function.limit() + ") and was sent as null";
    }

    /** What its stored state means, whatever it is named and wherever its column is. */
    public String signature(Schema schema) {
        return function.label()
                + "("
                + (column == EVERY_ROW ? "" : schema.columns().get(column))
                + ")";
    }
}
