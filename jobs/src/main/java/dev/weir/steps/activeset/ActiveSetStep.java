package dev.weir.steps.activeset;

import dev.weir.connector.Input;
import dev.weir.connector.OutputSchema;
import dev.weir.core.activeset.ActiveSetRule;
import dev.weir.core.activeset.AttachRule;
import dev.weir.core.activeset.ChangeColumns;
import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.rule.Change;
import dev.weir.core.rule.Rule;
import dev.weir.jobfile.Value;
import dev.weir.step.KeyPairs;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.step.Wiring;
import dev.weir.steps.expression.ExpressionStep;
import dev.weir.table.Compiler;
import dev.weir.table.Expression;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/** Each key's active members, alone or attached to the rows of a second input. */
public record ActiveSetStep(
        Rule<Event> rule,
        ExpressionStep condition,
        @Nullable Input attached,
        Schema key,
        OutputSchema shape,
        long ttl,
        long maxDrift,
        Map<String, String> signature)
        implements Step.Last {

    public static final List<String> KEYS =
            List.of("key", "member", "active-when", "as", "ttl", "attach-to");

    public static @Nullable ActiveSetStep parse(Value step, StepContext context) {
        step.allow(KEYS);
        context.requireTime(step, context.main());
        Schema rows = context.schema();
        int member =
                step.require("member", "name the column that says which member, such as a device")
                        .column(rows);
        Expression condition =
                Compiler.condition(
                        step.require("active-when", "write a condition, such as status = 'active'"),
                        rows,
                        context.zone());
        Schema list =
                Schema.of().plus(step.get("as").text("members"), Type.listOf(rows.type(member)));
        long ttl = context.ttl(step);
        Input attached =
                step.get("attach-to").isPresent() ? context.useStream(step.get("attach-to")) : null;
        KeyPairs pairs = attached == null ? null : KeyPairs.parse(step.get("key"), rows, attached);
        int[] key = pairs == null ? step.get("key").columns(rows) : pairs.ours();
        if (condition == null) {
            return null;
        }
        ChangeColumns columns = new ChangeColumns(key, member, rows.size());
        ExpressionStep flag = ExpressionStep.appending("active-when", condition, rows);
        Schema keySchema = rows.select(key);
        Map<String, String> signature =
                Map.of(
                        "key",
                        keySchema.toString(),
                        "member",
                        rows.select(member).toString(),
                        "attach-to",
                        attached == null ? "nothing" : attached.name() + " " + attached.schema());
        if (attached == null || pairs == null) {
            return new ActiveSetStep(
                    new ActiveSetRule(columns, ttl),
                    flag,
                    null,
                    keySchema,
                    OutputSchema.revised(keySchema.plus(list).plus(Change.COLUMNS), key.length),
                    ttl,
                    Time.FOREVER,
                    signature);
        }
        return new ActiveSetStep(
                new AttachRule(columns, pairs.theirs(), ttl),
                flag,
                attached,
                keySchema,
                OutputSchema.appended(attached.schema().plus(list)),
                ttl,
                context.maxDrift(attached, 0),
                signature);
    }

    @Override
    public String name() {
        return "active-set";
    }

    @Override
    public Set<Trait> traits() {
        if (attached != null) {
            return Set.of(Trait.REJECTS_ROWS, Trait.FINDS_LATE_ROWS);
        }
        return ttl == Time.FOREVER
                ? Set.of(Trait.REJECTS_ROWS)
                : Set.of(Trait.REJECTS_ROWS, Trait.EXPIRES_KEYS);
    }

    @Override
    public List<String> review() {
        return List.of(
                attached == null
                        ? "A key's list leaves whenever it changes, and replaces the previous one. No row is late."
                        : "A row of "
                                + attached.name()
                                + " leaves when both watermarks pass its time, and never changes. A row behind its watermark is late.",
                Step.reviewTtl("the newest event of every member", ttl));
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        DataStream<Event> changes = condition.wire(rows, wiring);
        return attached == null
                ? wiring.results(changes, name(), rule)
                : wiring.results(changes, wiring.read(attached, maxDrift), name(), rule);
    }
}
