package dev.weir.runtime.ledger;

import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Values;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator must know of the job's inputs and results to report on rows. */
public record Accounts(List<Account> inputs, Schema results, ZoneId zone, Observer.Handle tracer)
        implements Serializable {

    /** An input, with the columns that its rows have at one point of the job. */
    public record Account(String name, Positions positions, Schema schema)
            implements Serializable {}

    /** The same, further along the job, where the main input's rows have these columns. */
    public Accounts withMainSchema(Schema schema) {
        List<Account> changed = new ArrayList<>(inputs);
        changed.set(0, new Account(inputs.get(0).name, inputs.get(0).positions, schema));
        return new Accounts(List.copyOf(changed), results, zone, tracer);
    }

    public boolean isTraced() {
        return tracer.get().wantsTrace();
    }

    public String name(int input) {
        return inputs.get(input).name;
    }

    /** A result, followed by the positions of the one or two rows that it was made of. */
    public @Nullable Object[] identified(
            @Nullable Object[] result, Event row, @Nullable Event partner) {
        String id = name(row.input()) + " " + position(row);
        return Values.concat(
                result, new Object[] {partner == null ? id : id + " + " + position(partner)});
    }

    public String position(Event event) {
        return inputs.get(event.input()).positions.of(event.partition(), event.offset());
    }
}
