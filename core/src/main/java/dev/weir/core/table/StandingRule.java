package dev.weir.core.table;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.rule.DueRow;
import dev.weir.core.rule.Figure;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import java.time.ZoneId;
import java.util.List;

/**
 * Passes on each key's last change when the input ends, unless it is a delete. The others count as
 * filtered.
 */
public record StandingRule() implements Rule<Event> {
    @Override
    public Key keyOf(Event row) {
        return row.tableKey();
    }

    @Override
    public void onInput(Event row, KeyContext context) {
        if (context.get(0) instanceof DueRow before) {
            context.settle(before.row(), Figure.FILTERED);
        }
        if (row.change().removes()) {
            context.settle(row, Figure.FILTERED);
            context.remove(0);
        } else {
            context.put(0, new DueRow(row, Time.END - 1));
        }
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        context.remove(id);
        context.forward(((DueRow) page).row());
    }

    @Override
    public Page read(long id, BytesIn in) {
        return DueRow.read(in);
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        return List.of("revision " + ((DueRow) page).row().revision());
    }
}
