package dev.weir.plan;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import java.util.ArrayList;
import java.util.List;

/** Reads the settings that several steps have. */
public final class Settings {

    private Settings() {}

    public static long ttl(Value step, Scope scope) {
        Value ttl =
                step.require(
                        "ttl",
                        "say how long a key is kept after its newest event, such as 30 d, or write forever");
        long millis = ttl.durationOr("forever");
        if (ttl.isGood() && millis != Time.FOREVER) {
            scope.requireTime(ttl);
        }
        return millis;
    }

    /** Reads {@code name: function(column)} pairs. */
    public static Aggregates aggregates(Value step, StreamType rows) {
        Value all =
                step.require(
                        "aggregates", "write some, as in {orders: count(), revenue: sum(amount)}");
        List<Aggregate> aggregates = new ArrayList<>();
        for (Value entry : all.entries()) {
            try {
                aggregates.add(Aggregate.parse(entry.name(), entry.text(), rows.schema()));
            } catch (BadValue e) {
                entry.fail(e.reason());
            }
        }
        if (all.entries().isEmpty()) {
            all.fail("write at least one, as in {orders: count()}");
        }
        return new Aggregates(aggregates, rows.timing().timed());
    }

    public static String signature(Aggregates aggregates, Schema rows) {
        return aggregates.list().stream()
                .map(aggregate -> aggregate.signature(rows))
                .toList()
                .toString();
    }
}
