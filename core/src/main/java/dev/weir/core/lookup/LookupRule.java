package dev.weir.core.lookup;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Change;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Placed;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.Figure;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table by key, and adds its columns to the rows of its first input.
 *
 * <p>The table's input sends no watermark until it is loaded. Rows that come before that are stored
 * as pages whose due times lie before {@link Time#START} and follow their tickets, so the first
 * watermark releases them in the order in which they came.
 */
public record LookupRule(
        int[] rowKey, int[] tableKey, int[] take, Enrichment enrichment, Table table)
        implements Rule<Event> {

    /**
     * How a table changes.
     *
     * @param versioned whether it has a time, and a row sees the version of its own time
     * @param live whether it is a topic, where a repeated key is an ordinary update
     * @param growing whether versions may still come after it is loaded
     */
    public record Table(boolean versioned, boolean live, boolean growing) implements Serializable {}

    private static final long VERSIONS = 0;

    /** Above every id of 0.1.0, which made them of positions, and still due before START. */
    private static final long FIRST_WAITING = 1L << 61;

    /** By the time from which each holds. A deleted version has no values. */
    private static final class Versions implements Page {
        final NavigableMap<Long, Placed> byTime = new TreeMap<>();
        long weight = 72;

        @Nullable Placed put(Placed version) {
            Placed replaced = byTime.put(version.time(), version);
            weight += weightOf(version) - (replaced == null ? 0 : weightOf(replaced));
            return replaced;
        }

        private static long weightOf(Placed version) {
            return 128L
                    + (version.value() instanceof List<?> values
                            ? Values.weight(values.toArray())
                            : 0);
        }

        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public void write(BytesOut out) {
            out.writeLong(byTime.size());
            byTime.values().forEach(version -> version.write(out));
        }
    }

    private record Waiting(Event row, long due) implements Page {
        @Override
        public long weight() {
            return 24L + row.weight();
        }

        @Override
        public void write(BytesOut out) {
            row.write(out);
            out.writeLong(due);
        }
    }

    @Override
    public Key keyOf(Event row) {
        return Key.matching(row, row.isSecond() ? tableKey : rowKey);
    }

    @Override
    public void onInput(Event row, KeyContext context) {
        if (row.isSecond()) {
            update(row, context);
            return;
        }

        if (table.versioned && table.growing && !context.ended()) {
            // It waits until no version of its time can still come, and is stamped with that time.
            long stamp = Math.max(row.time(), context.stampOf(row));
            context.put(
                    FIRST_WAITING + context.ticket(), new Waiting(row.withStamp(stamp), stamp + 1));
        } else if (context.watermark() < Time.START) {
            long id = FIRST_WAITING + context.ticket();
            context.put(id, new Waiting(row, Time.NONE + id));
        } else {
            enrich(row, context);
        }
    }

    private void update(Event entry, KeyContext context) {
        if (entry.change() == Change.WITHDRAW) {
            context.remove(VERSIONS);
            return;
        }
        if (context.key().hasNull()) {
            context.settle(entry, Figure.FILTERED);
            return;
        }
        if (table.versioned
                && table.growing
                && entry.time() < context.watermark()
                && !context.ended()) {
            context.late(
                    entry,
                    context.watermark(),
                    "rows after its time may have been joined without it; later ones see it");
        } else {
            context.use(entry);
        }
        if ((!entry.isRow() || entry.change().removes()) && !table.versioned) {
            context.remove(VERSIONS);
            return;
        }
        Versions versions =
                context.get(VERSIONS) instanceof Versions stored ? stored : new Versions();
        List<@Nullable Object> taken =
                entry.isRow() ? Arrays.asList(Values.select(entry.values(), take)) : null;
        Placed version = Placed.at(table.versioned ? entry.time() : 0, entry, taken);
        Placed replaced = versions.put(version);
        if (replaced != null && !table.live && !entry.isChange()) {
            context.warn("a key repeats in " + enrichment.table() + ", and its last row is used");
            if (replaced.compareTo(version) > 0) {
                // A stream's rows come from several subtasks, in any order.
                versions.put(replaced);
            }
        }
        context.put(VERSIONS, versions);
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        context.remove(id);
        enrich(((Waiting) page).row, context);
    }

    private void enrich(Event row, KeyContext context) {
        Map.Entry<Long, Placed> version =
                context.get(VERSIONS) instanceof Versions versions
                        ? versions.byTime.floorEntry(table.versioned ? row.time() : 0)
                        : null;
        Event enriched =
                enrichment.apply(
                        row,
                        version != null && version.getValue().value() instanceof List<?> taken
                                ? taken.toArray()
                                : null);
        if (enriched.isRow()) {
            context.forward(enriched);
        } else {
            context.reject(enriched, requireNonNull(enriched.reason()));
            if (row.isChange()) {
                context.forward(row.withdrawn(enrichment.padded(row)));
            }
        }
    }

    @Override
    public Page read(long id, BytesIn in) {
        if (id != VERSIONS) {
            return new Waiting(Event.read(in), in.readLong());
        }
        Versions versions = new Versions();
        for (int left = in.readInt(); left > 0; left--) {
            versions.put(Placed.read(in));
        }
        return versions;
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        if (!(page instanceof Versions versions)) {
            return List.of("a row that waits for the table");
        }
        return versions.byTime.values().stream()
                .map(
                        version ->
                                Objects.requireNonNullElse(version.value(), "deleted")
                                        + (table.versioned
                                                ? " from " + Time.format(version.time(), zone)
                                                : ""))
                .toList();
    }
}
