package dev.weir.core.table;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.Change;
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
 * Passes on each window's last revision, as an event, once no other can come. The revisions that it
 * replaces count as filtered.
 *
 * <p>With a lateness of 2 min, [10:00, 10:05) leaves at watermark 10:07, with the time
 * 10:04:59.999.
 */
public record FinalsRule(long lateness) implements Rule<Event> {

    @Override
    public Key keyOf(Event row) {
        return row.tableKey();
    }

    @Override
    public void onInput(Event row, KeyContext context) {
        Event before = context.get(0) instanceof DueRow stored ? stored.row() : null;
        // A lookup that waits for its table may release two revisions in either order.
        if (before != null && before.revision() > row.revision()) {
            drop(row, context);
            return;
        }
        if (before != null) {
            drop(before, context);
        }
        context.put(0, new DueRow(row, Time.passing(row.time(), lateness)));
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        Event row = ((DueRow) page).row();
        context.remove(id);
        if (row.change().removes()) {
            drop(row, context);
        } else {
            context.forward(row.withChange(Change.APPEND, 0).withStamp(row.time()));
        }
    }

    private static void drop(Event row, KeyContext context) {
        if (row.change() != Change.WITHDRAW) {
            context.settle(row, Figure.FILTERED);
        }
    }

    @Override
    public long hold() {
        return lateness;
    }

    @Override
    public Page read(long id, BytesIn in) {
        return DueRow.read(in);
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        return List.of(
                "revision "
                        + ((DueRow) page).row().revision()
                        + ", final at "
                        + Time.format(page.due(), zone));
    }
}
