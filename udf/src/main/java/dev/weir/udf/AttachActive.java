package dev.weir.udf;

import dev.weir.core.activeset.AttachRule;
import dev.weir.core.activeset.ChangeColumns;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.types.inference.StaticArgument;

/**
 * WEIR_ATTACH_ACTIVE: gives each row of the right table the members that were active at its time.
 */
public final class AttachActive extends RuleFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<StaticArgument> signature() {
        return List.of(
                Arguments.table("left_input"),
                Arguments.table("right_input"),
                Arguments.column("left_time", false),
                Arguments.column("right_time", false),
                Arguments.column("member_column", false),
                Arguments.column("active_column", false),
                Arguments.column("left_stamp", true),
                Arguments.column("right_stamp", true));
    }

    @Override
    Call plan(Arguments arguments, ZoneId zone) {
        TableArgument changes = arguments.table("left_input", "left_time", "left_stamp", false);
        TableArgument whole = arguments.table("right_input", "right_time", "right_stamp", true);
        int member = arguments.column("member_column", changes.schema().names());
        int active = arguments.column("active_column", changes.schema().names());
        if (!changes.schema().type(active).equals(Type.BOOLEAN)) {
            throw arguments.wrong("active_column", "it must be a BOOLEAN; compute one in a view");
        }
        TableArgument attached = whole.onlyRest();
        List<SqlColumn> results = new ArrayList<>(attached.columns());
        results.add(changes.columns().get(member).list("members"));
        return new Call(
                new AttachRule(
                        new ChangeColumns(new int[0], member, active), new int[0], Time.FOREVER),
                List.of(changes, attached),
                results,
                false,
                true);
    }
}
