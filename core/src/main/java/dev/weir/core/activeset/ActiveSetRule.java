package dev.weir.core.activeset;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Change;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends a key's list whenever it changes. A member's newest event decides, by event time and then
 * position, so no row is late. The ttl deletes a whole key, as in a running aggregate.
 */
public record ActiveSetRule(ChangeColumns columns, long ttl) implements Rule<Event> {

    @Override
    public Key keyOf(Event row) {
        return Key.of(row, columns.key());
    }

    @Override
    public void onInput(Event row, KeyContext context) {
        Event change = columns.change(row, context);
        if (change == null) {
            return;
        }
        context.use(row);
        Roster roster = context.get(0) instanceof Roster stored ? stored : new Roster();
        expire(roster, context.stampOf(row), context);
        if (roster.apply(change, ttl)) {
            context.emit(Change.upsert(result(roster, context), ++roster.revision));
        }
        expire(roster, context.stampOf(row), context);
        roster.store(context);
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        expire((Roster) page, now, context);
        ((Roster) page).store(context);
    }

    private static void expire(Roster roster, long watermark, KeyContext context) {
        if (context.ended()) {
            roster.expires = Time.END;
        } else if (roster.hasExpired(watermark)) {
            if (roster.revision > 0) {
                context.emit(Change.delete(result(roster, context), roster.revision + 1));
            }
            roster.forget();
        }
    }

    private static @Nullable Object[] result(Roster roster, KeyContext context) {
        @Nullable Object[] row = context.key().startRow(1 + Change.COLUMNS.size());
        row[context.key().values().length] = roster.members.active();
        return row;
    }

    @Override
    public Page read(long id, BytesIn in) {
        return Roster.read(in);
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        return ((Roster) page).describe(zone);
    }
}
