package dev.weir.plan;

import dev.weir.core.row.Column;
import dev.weir.core.row.Schema;
import dev.weir.core.table.RetractRule;
import java.util.List;
import java.util.Set;

/**
 * Stands between a table and a step that groups its rows. The old values follow the visible
 * columns.
 */
record RetractStep(StreamType table, int[] group) implements KeyedStep {
    @Override
    public String name() {
        return "retract";
    }

    @Override
    public StreamType type() {
        return table.revised()
                .reshaped(
                        table.schema()
                                .plus(
                                        new Schema(
                                                table.schema().columns().stream()
                                                        .map(
                                                                column ->
                                                                        new Column(
                                                                                "before_"
                                                                                        + column
                                                                                                .name(),
                                                                                column.type()))
                                                        .toList())),
                        table.key(),
                        false);
    }

    @Override
    public Set<Trait> traits() {
        return Set.of(Trait.DERIVES_ROWS);
    }

    @Override
    public RetractRule rule() {
        return new RetractRule(group);
    }

    @Override
    public Schema key() {
        return table.keySchema();
    }

    @Override
    public List<String> review() {
        return List.of(
                "Each change goes on with the values that it replaces.",
                "State: each row of the table, until it is deleted.");
    }
}
