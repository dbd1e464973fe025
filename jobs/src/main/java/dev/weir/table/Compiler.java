package dev.weir.table;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.table.api.Expressions.call;
import static org.apache.flink.table.api.Expressions.callSql;
import static org.apache.flink.table.api.Expressions.nullOf;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Names;
import dev.weir.jobfile.Value;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ApiExpression;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Has Flink's planner check and compile an expression. The planner hands its compiler only to a
 * function that it is planning, so a query that is never run calls one. The code then runs in an
 * operator of Weir's, which can catch a row's failure and has a stable uid.
 */
public final class Compiler {

    /** A string, a quoted name, or a bare word that is not a function's name. */
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*'|`[^`]*`|([\\p{L}_][\\p{L}\\d_]*+)(?!\\s*\\()");

    private static final Pattern ARITHMETIC = Pattern.compile("(?i)[-+*]|\\bcast\\b");
    private static final Pattern UNKNOWN_COLUMN =
            Pattern.compile("(?:Unknown identifier|Column) '([^']*)'");
    private static final Pattern COMPARED_WITH_ISO_TIME =
            Pattern.compile(
                    "(?i)(?:`([^`]+)`|([\\p{L}\\d_]+))\\s*(?:[<>=!]+|(?:NOT\\s+)?BETWEEN)\\s*'\\d{4}-\\d\\d-\\d\\dT");
    private static final Pattern UNREPEATABLE =
            Pattern.compile(
                    "(?i)\\b(?:(?:rand|rand_integer|uuid|now|proctime|current_row_timestamp)\\s*\\(|unix_timestamp\\s*\\(\\s*\\)|(?:current_date|current_time|current_timestamp|localtime|localtimestamp)\\b)");

    private final StreamTableEnvironment tables;
    private final Schema schema;

    private Compiler(Schema schema, ZoneId zone) {
        this.schema = schema;
        this.tables =
                StreamTableEnvironment.create(new StreamExecutionEnvironment(new Configuration()));
        tables.getConfig()
                .setLocalTimeZone(
                        zone instanceof ZoneOffset offset ? ZoneId.ofOffset("GMT", offset) : zone);
    }

    /** Null if it is wrong, which is then reported at its line. */
    public static @Nullable Expression compile(Value source, Schema schema, ZoneId zone) {
        String text = source.text();
        if (!source.isGood()) {
            return null;
        }
        try {
            return compile(source.name(), text, schema, zone);
        } catch (BadValue e) {
            source.fail(e.reason());
            return null;
        }
    }

    /** The label stands in front of the reason for which a row is rejected. */
    public static Expression compile(String label, String text, Schema schema, ZoneId zone)
            throws BadValue {
        if (UNREPEATABLE.matcher(text.replaceAll("'[^']*'|`[^`]*`", "")).find()) {
            throw new BadValue(
                    "it uses the clock or chance, so a replay would give another answer; use the row's own columns");
        }
        refuseIsoTimes(text, schema);
        return new Compiler(schema, zone).compile(label, text);
    }

    /** Flink would cast the text for each row, and fail each time. */
    private static void refuseIsoTimes(String text, Schema schema) throws BadValue {
        Matcher compared = COMPARED_WITH_ISO_TIME.matcher(text);
        while (compared.find()) {
            int column = schema.indexOf(compared.group(compared.group(1) != null ? 1 : 2));
            if (column >= 0 && schema.type(column).equals(Type.TIMESTAMP)) {
                throw new BadValue(
                        "write a time like TIMESTAMP '2026-01-22 10:00:00', in the job's time-zone");
            }
        }
    }

    public static @Nullable Expression condition(Value source, Schema schema, ZoneId zone) {
        Expression condition = compile(source, schema, zone);
        if (condition != null && !condition.type().equals(Type.BOOLEAN)) {
            source.fail("it must be true or false, but its type is " + condition.type());
            return null;
        }
        return condition;
    }

    private Expression compile(String label, String text) throws BadValue {
        RuntimeException failure = null;
        // Quoting lets a column be named like a keyword, but would break EXTRACT(DAY FROM day).
        for (String form : new LinkedHashSet<>(List.of(quoteColumns(text), text))) {
            // INT is widened so that it does not wrap, unless a function insists on it.
            for (Type integer : List.of(Type.BIGINT, Type.INT)) {
                try {
                    Compiled exact = generate(form, type -> type.equals(Type.INT) ? integer : type);
                    return new Expression(label, exact, magnitude(form, exact));
                } catch (RuntimeException e) {
                    failure = failure == null ? e : failure;
                }
            }
        }
        throw explain(requireNonNull(failure));
    }

    private @Nullable Compiled magnitude(String text, Compiled exact) {
        if (!exact.result().isNumber()
                || exact.result().equals(Type.DOUBLE)
                || !ARITHMETIC.matcher(text).find()) {
            return null;
        }
        try {
            String uncast =
                    text.replaceAll(
                            "(?i)\\bAS\\s+(DECIMAL\\s*\\([\\d\\s,]*\\)|BIGINT|INTEGER|INT)\\s*\\)\\s*$",
                            "AS DOUBLE)");
            return generate(uncast, type -> type.isNumber() ? Type.DOUBLE : type);
        } catch (RuntimeException | BadValue e) {
            // It uses a function that takes no DOUBLE, and so goes unchecked.
            return null;
        }
    }

    private String quoteColumns(String text) {
        return TOKEN.matcher(text)
                .replaceAll(
                        token -> {
                            boolean column =
                                    token.group(1) != null && schema.indexOf(token.group(1)) >= 0;
                            return Matcher.quoteReplacement(
                                    column ? "`" + token.group() + "`" : token.group());
                        });
    }

    private Compiled generate(String text, UnaryOperator<Type> given) throws BadValue {
        int[] columns =
                IntStream.range(0, schema.size())
                        .filter(i -> text.contains(schema.name(i).replace("`", "``")))
                        .toArray();
        List<Type> arguments =
                Arrays.stream(columns).mapToObj(i -> given.apply(schema.type(i))).toList();
        DataTypes.Field[] fields = new DataTypes.Field[columns.length];
        ApiExpression[] nulls = new ApiExpression[columns.length];
        for (int i = 0; i < columns.length; i++) {
            fields[i] = DataTypes.FIELD(schema.name(columns[i]), SqlTypes.toSql(arguments.get(i)));
            nulls[i] = nullOf(fields[i].getDataType()).as(fields[i].getName());
        }
        Table one = tables.fromValues(1);
        Table row = nulls.length == 0 ? one : one.select(nulls);
        LogicalType logical =
                row.select(callSql(text))
                        .getResolvedSchema()
                        .getColumnDataTypes()
                        .get(0)
                        .getLogicalType()
                        .copy(true);
        Type result = SqlTypes.fromSql(logical);
        // An array of items that are never null would come back as one of primitives.
        DataType returned =
                result.element() != null ? SqlTypes.toSql(result) : DataTypes.of(logical);
        Capture capture = new Capture(factory -> factory.createEvaluator(text, returned, fields));
        one.select(call(capture)).explain();
        return new Compiled(requireNonNull(capture.evaluator), columns, arguments, result);
    }

    private BadValue explain(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !root.getCause().equals(root)) {
            root = root.getCause();
        }
        String message =
                Objects.requireNonNullElse(root.getMessage(), "").lines().findFirst().orElse("");
        if (message.startsWith("Unsupported call")) {
            return new BadValue(
                    message.strip()
                            + ". An expression sees one row; aggregates go in a window or running step");
        }
        Matcher column = UNKNOWN_COLUMN.matcher(message);
        return new BadValue(
                column.find()
                        ? Names.unknown("column", column.group(1), schema.names())
                        : "this is not a valid Flink SQL expression: "
                                + message.replaceFirst(" at line \\d+, column \\d+", "")
                                + " Text goes in 'single quotes', and a name with spaces in `backticks`");
    }

    /** Public because the planner requires it of a function. */
    public static final class Capture extends ScalarFunction implements SpecializedFunction {

        private static final long serialVersionUID = 1L;

        private final transient Function<ExpressionEvaluatorFactory, ExpressionEvaluator> request;
        private transient @Nullable ExpressionEvaluator evaluator;

        Capture(Function<ExpressionEvaluatorFactory, ExpressionEvaluator> request) {
            this.request = request;
        }

        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            evaluator = request.apply(context);
            return this;
        }

        public boolean eval() {
            return true;
        }
    }
}
