package dev.weir.udf;

import dev.weir.core.aggregate.Aggregator;
import dev.weir.core.alert.AlertRule;
import dev.weir.core.alert.Thresholds;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.core.window.WindowGrid;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.inference.StaticArgument;

/** WEIR_ALERT: alerts on a smoothed metric. */
public final class Alert extends RuleFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<StaticArgument> signature() {
        return List.of(
                Arguments.table(),
                Arguments.column("time_column", false),
                Arguments.column("value_column", false),
                Arguments.interval("average_over", false),
                Arguments.interval("judge_every", false),
                StaticArgument.scalar("above", DataTypes.DOUBLE(), false),
                StaticArgument.scalar("clear_below", DataTypes.DOUBLE(), true),
                StaticArgument.scalar("min_samples", DataTypes.INT(), true),
                Arguments.interval("sustained_for", true),
                Arguments.interval("no_data_after", true));
    }

    @Override
    Call plan(Arguments arguments, ZoneId zone) {
        TableArgument table = arguments.timedTable("time_column");
        int value = arguments.column("value_column", table.schema().names());
        SqlColumn column = table.columns().get(value);
        if (!column.type().isNumber()) {
            throw arguments.wrong(
                    "value_column", "it must be a number, but is a " + column.sqlType());
        }
        Double clearBelow = arguments.has("clear_below") ? arguments.number("clear_below") : null;
        if (clearBelow != null && clearBelow > arguments.number("above")) {
            throw arguments.wrong("clear_below", "it must not be higher than above");
        }
        Thresholds thresholds =
                new Thresholds(
                        arguments.has("min_samples")
                                ? arguments.literal("min_samples", Integer.class)
                                : 1,
                        arguments.number("above"),
                        clearBelow,
                        arguments.millisOrZero("sustained_for"),
                        arguments.has("no_data_after")
                                ? arguments.positiveMillis("no_data_after")
                                : Time.FOREVER);
        try {
            WindowGrid grid =
                    WindowGrid.sliding(
                            arguments.positiveMillis("average_over"),
                            arguments.positiveMillis("judge_every"));
            List<SqlColumn> results =
                    List.of(
                            SqlColumn.text("state"),
                            table.timeColumn().named("at"),
                            column.aggregated("average", Aggregator.AVG));
            return new Call(
                    new AlertRule(new int[0], value, column.type(), grid, thresholds),
                    table,
                    results);
        } catch (BadValue e) {
            throw arguments.wrong("judge_every", e.reason());
        }
    }
}
