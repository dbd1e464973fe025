package dev.weir.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.connector.Input;
import dev.weir.core.row.Lineage;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.table.TableRule;
import dev.weir.format.Envelope;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stands after an input with a {@code primary-key}, and makes its table. */
record TableStep(TableRule rule, StreamType type) implements KeyedStep {
    static TableStep of(Input input) {
        Schema columns = input.schema();
        int[] key = requireNonNull(input.layout().primaryKey());
        return new TableStep(
                new TableRule(
                        columns,
                        key,
                        input.layout().envelope() == Envelope.DEBEZIUM,
                        !input.feed().stampsRows()),
                new StreamType(
                        columns,
                        StreamType.Kind.TABLE,
                        key,
                        true,
                        Time.FOREVER,
                        false,
                        Lineage.ofKeys(input.name(), columns.select(key), input.layout().zone()),
                        Timing.of(input).derived(0)));
    }

    @Override
    public String name() {
        return "table";
    }

    @Override
    public Set<Trait> traits() {
        Set<Trait> traits =
                EnumSet.of(
                        Trait.DERIVES_ROWS,
                        Trait.DELETES_ROWS,
                        Trait.REJECTS_ROWS,
                        Trait.HOLDS_ROWS,
                        Trait.PASSES_IDLENESS);
        if (rule.alone()) {
            traits.add(Trait.ONE_SUBTASK);
        }
        return traits;
    }

    @Override
    public Schema key() {
        return type.keySchema();
    }

    @Override
    public Map<String, String> signature() {
        return Map.of("primary-key", key().toString());
    }

    @Override
    public List<String> review() {
        return List.of(
                "A record replaces or deletes the row of its "
                        + String.join(", ", key().names())
                        + " at once. No record is late."
                        + (rule.alone()
                                ? " One subtask does this, since a truncate or a key change acts on other keys."
                                : ""),
                "State: each row of the table, until it is deleted.");
    }
}
