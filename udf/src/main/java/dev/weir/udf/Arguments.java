package dev.weir.udf;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.Type;
import dev.weir.core.text.Names;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.functions.TableSemantics;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.StaticArgument;
import org.apache.flink.table.types.inference.StaticArgumentTrait;
import org.apache.flink.types.ColumnList;
import org.apache.flink.types.Row;

/** A call's arguments by name. A wrong one fails planning with a message that names it. */
final class Arguments {

    private final CallContext call;
    private final List<String> names;

    Arguments(CallContext call, List<StaticArgument> signature) {
        this.call = call;
        this.names = signature.stream().map(StaticArgument::getName).toList();
    }

    static StaticArgument table(String name) {
        return StaticArgument.table(
                name,
                Row.class,
                false,
                EnumSet.of(
                        StaticArgumentTrait.SET_SEMANTIC_TABLE,
                        StaticArgumentTrait.OPTIONAL_PARTITION_BY));
    }

    static StaticArgument column(String name, boolean optional) {
        return StaticArgument.scalar(name, DataTypes.DESCRIPTOR(), optional);
    }

    static StaticArgument interval(String name, boolean optional) {
        return StaticArgument.scalar(name, DataTypes.INTERVAL(DataTypes.SECOND(3)), optional);
    }

    ValidationException wrong(String name, String problem) {
        return new ValidationException(
                "Argument '" + name + "' of " + call.getName() + ": " + problem);
    }

    boolean has(String name) {
        return names.contains(name) && !call.isArgumentNull(names.indexOf(name));
    }

    <T> T literal(String name, Class<T> type) {
        return call.getArgumentValue(names.indexOf(name), type)
                .orElseThrow(() -> wrong(name, "it must be a literal"));
    }

    double number(String name) {
        return literal(name, BigDecimal.class).doubleValue();
    }

    long millis(String name) {
        return literal(name, Duration.class).toMillis();
    }

    long positiveMillis(String name) {
        if (millis(name) <= 0) {
            throw wrong(name, "it must be longer than zero");
        }
        return millis(name);
    }

    long millisOrZero(String name) {
        if (has(name) && millis(name) < 0) {
            throw wrong(name, "it cannot be negative");
        }
        return has(name) ? millis(name) : 0;
    }

    /** The place among {@code columns} of the one column that a DESCRIPTOR names. */
    int column(String name, List<String> columns) {
        List<String> named = literal(name, ColumnList.class).getNames();
        if (named.size() != 1) {
            throw wrong(name, "name exactly one column");
        }
        if (!columns.contains(named.get(0))) {
            throw wrong(name, Names.unknown("column", named.get(0), columns));
        }
        return columns.indexOf(named.get(0));
    }

    /** With {@code stored}, the rule keeps whole rows, so it must be able to hold every column. */
    TableArgument table(String name, String timeName, String stampName, boolean stored) {
        TableSemantics table =
                call.getTableSemantics(names.indexOf(name))
                        .orElseThrow(() -> wrong(name, "give a TABLE"));
        List<DataTypes.Field> fields = DataType.getFields(table.dataType());
        int[] places =
                IntStream.range(0, fields.size())
                        .filter(i -> SqlColumn.of(fields.get(i)) != null)
                        .toArray();
        for (DataTypes.Field field : fields) {
            if (stored && SqlColumn.of(field) == null) {
                throw wrong(
                        name,
                        "its column '"
                                + field.getName()
                                + "' is a "
                                + field.getDataType()
                                + ", which cannot be stored; CAST it, or leave it out in a view");
            }
        }
        return new TableArgument(
                Arrays.stream(places)
                        .mapToObj(i -> requireNonNull(SqlColumn.of(fields.get(i))))
                        .toList(),
                places,
                Arrays.stream(table.partitionByColumns())
                        .map(column -> Arrays.binarySearch(places, column))
                        .sorted()
                        .toArray(),
                table.partitionByColumns(),
                timeColumn(timeName, fields),
                has(stampName) ? timeColumn(stampName, fields) : -1,
                DataTypes.ROW(
                        fields.stream()
                                .map(
                                        field ->
                                                DataTypes.FIELD(
                                                        field.getName(),
                                                        SqlColumn.plain(field.getDataType())))
                                .toList()));
    }

    private int timeColumn(String name, List<DataTypes.Field> fields) {
        int index = column(name, fields.stream().map(DataTypes.Field::getName).toList());
        SqlColumn column = SqlColumn.of(fields.get(index));
        if (column == null || !column.type().equals(Type.TIMESTAMP)) {
            throw wrong(
                    name,
                    "it must be a TIMESTAMP(3) or TIMESTAMP_LTZ(3), but is a "
                            + fields.get(index).getDataType());
        }
        return index;
    }
}
