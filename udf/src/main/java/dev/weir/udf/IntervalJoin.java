package dev.weir.udf;

import dev.weir.core.join.Bounds;
import dev.weir.core.join.JoinColumns;
import dev.weir.core.join.JoinRule;
import dev.weir.core.join.JoinSpec;
import dev.weir.core.text.BadSetting;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.inference.StaticArgument;

/** WEIR_INTERVAL_JOIN: an interval join that reports its late rows. */
public final class IntervalJoin extends RuleFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<StaticArgument> signature() {
        return List.of(
                Arguments.table(),
                Arguments.column("left_time", false),
                Arguments.column("right_time", false),
                Arguments.interval("lower_bound", false),
                Arguments.interval("upper_bound", false),
                StaticArgument.scalar("join_type", DataTypes.STRING(), true),
                Arguments.interval("allowed_lateness", true),
                Arguments.column("stamp", true));
    }

    @Override
    Call plan(Arguments arguments, ZoneId zone) {
        TableArgument table = arguments.storedTable("left_time", "right_time");
        Bounds bounds =
                new Bounds(
                        arguments.millis("lower_bound"),
                        arguments.millis("upper_bound"),
                        arguments.millisOrZero("allowed_lateness"));

        String type =
                arguments.has("join_type")
                        ? arguments.literal("join_type", String.class).toLowerCase(Locale.ROOT)
                        : "inner";

        JoinColumns columns =
                JoinColumns.of(table.schema(), new int[0], table.schema(), new int[0]);
        try {
            return new Call(
                    new JoinRule(columns, JoinSpec.of(bounds, type, false)),
                    table,
                    table.columns());
        } catch (BadSetting e) {
            throw arguments.wrong(
                    e.setting().equals("type") ? "join_type" : "lower_bound", e.reason());
        }
    }
}
