package dev.weir.udf;

import dev.weir.core.aggregate.Aggregator;
import dev.weir.core.alert.AlertRule;
import dev.weir.core.alert.AlertSpec;
import dev.weir.core.alert.Thresholds;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadSetting;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.inference.StaticArgument;

/** WEIR_ALERT: alerts on a smoothed metric. */
public final class Alert extends RuleFunction {

    private static final long serialVersionUID = 1L;

    /** The names here of the job file's settings. */
    private static final Map<String, String> ARGUMENTS =
            Map.of("value", "value_column", "every", "judge_every", "clear-below", "clear_below");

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

        Double clearBelow = arguments.has("clear_below") ? arguments.number("clear_below") : null;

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
            AlertRule rule =
                    AlertSpec.of(
                                    arguments.positiveMillis("average_over"),
                                    arguments.positiveMillis("judge_every"),
                                    thresholds)
                            .rule(new int[0], value, column.type());
            List<SqlColumn> results =
                    List.of(
                            SqlColumn.text("state"),
                            table.timeColumn().named("at"),
                            column.aggregated("average", Aggregator.AVG));
            return new Call(rule, table, results);
        } catch (BadSetting e) {
            throw arguments.wrong(ARGUMENTS.getOrDefault(e.setting(), e.setting()), e.reason());
        }
    }
}
