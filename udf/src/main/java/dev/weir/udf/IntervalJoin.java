package dev.weir.udf;

import dev.weir.core.join.Bounds;
import dev.weir.core.join.JoinColumns;
import dev.weir.core.join.JoinRule;
import dev.weir.core.text.Names;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.inference.StaticArgument;

/** WEIR_INTERVAL_JOIN: an interval join that reports its late rows. */
public final class IntervalJoin extends RuleFunction {

    private static final long serialVersionUID = 1L;
    private static final List<String> TYPES = List.of("inner", "left", "right", "full");

    @Override
    List<StaticArgument> signature() {
        return List.of(
                Arguments.table("left_input"),
                Arguments.table("right_input"),
                Arguments.column("left_time", false),
                Arguments.column("right_time", false),
                Arguments.interval("lower_bound", false),
                Arguments.interval("upper_bound", false),
                StaticArgument.scalar("join_type", DataTypes.STRING(), true),
                Arguments.interval("allowed_lateness", true),
                Arguments.column("left_stamp", true),
                Arguments.column("right_stamp", true));
    }

    @Override
    Call plan(Arguments arguments, ZoneId zone) {
        TableArgument left = arguments.table("left_input", "left_time", "left_stamp", true);
        TableArgument right = arguments.table("right_input", "right_time", "right_stamp", true);
        Bounds bounds =
                new Bounds(
                        arguments.millis("lower_bound"),
                        arguments.millis("upper_bound"),
                        arguments.millisOrZero("allowed_lateness"));
        if (bounds.lower() > bounds.upper()) {
            throw arguments.wrong("lower_bound", "it must not be greater than upper_bound");
        }
        String type =
                arguments.has("join_type")
                        ? arguments.literal("join_type", String.class).toLowerCase(Locale.ROOT)
                        : "inner";
        if (!TYPES.contains(type)) {
            throw arguments.wrong("join_type", Names.unknown("join type", type, TYPES));
        }
        JoinColumns columns = new JoinColumns(new int[0], new int[0], left.rest(), right.rest());
        Iterator<String> names =
                columns.schema("left", left.schema(), "right", right.schema()).names().iterator();
        List<SqlColumn> results =
                Stream.of(left, right)
                        .flatMap(
                                table -> Arrays.stream(table.rest()).mapToObj(table.columns()::get))
                        .map(column -> column.named(names.next()))
                        .toList();
        JoinRule rule =
                new JoinRule(
                        columns,
                        bounds,
                        type.equals("left") || type.equals("full"),
                        type.equals("right") || type.equals("full"));
        return new Call(rule, List.of(left, right), results, false, false);
    }
}
