package dev.weir.core.join;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Change;
import dev.weir.core.row.Event;
import dev.weir.core.row.Identity;
import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Rule;
import dev.weir.core.rule.Sorted;
import dev.weir.core.table.RetractRule;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins two tables, from the changes that a {@link RetractRule} sends of each; the first is the
 * left. A change costs as much as it has partners. A result can move from one join key to another,
 * and so to another subtask, so a {@link SettleRule} must follow.
 *
 * @param resultKey the result's columns that identify it
 * @param keepLeft whether a left row without a partner is a result
 */
public record TableJoinRule(
        JoinColumns columns, int[] resultKey, boolean keepLeft, @Nullable PairCondition where)
        implements Rule<Event> {

    private static final long SIDES = 0;

    /** A table's row. Only a left one counts its partners. */
    private record Row(Identity key, @Nullable Object[] values, long partners) {}

    private static final Sorted.Items<Row> ROWS =
            new Sorted.Items<>() {
                @Override
                public int compare(Row first, Row second) {
                    return first.key.compareTo(second.key);
                }

                @Override
                public long weight(Row row) {
                    return 64L + Values.weight(row.key.parts()) + Values.weight(row.values);
                }

                @Override
                public void write(Row row, BytesOut out) {
                    out.writeValue(row.key.parts());
                    out.writeValues(row.values);
                    out.writeLong(row.partners);
                }

                @Override
                public Row read(BytesIn in) {
                    return new Row(
                            Identity.of(((List<?>) in.readPresentValue()).toArray()),
                            in.readValues(),
                            in.readLong());
                }
            };

    private record Sides(Sorted<Row> left, Sorted<Row> right) implements Page {
        Sides() {
            this(new Sorted<>(ROWS, 0), new Sorted<>(ROWS, 1));
        }

        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return 24 + left.weight() + right.weight();
        }

        @Override
        public void write(BytesOut out) {
            left.write(out);
            right.write(out);
        }
    }

    /**
     * What one change does to the results. A delete is left out if the next result takes its key.
     */
    private final class Results {
        final KeyContext context;
        final long time;
        @Nullable Event delete;
        long pairs;

        Results(Event change, KeyContext context) {
            this.context = context;
            this.time = Math.max(change.time(), context.stampOf(change));
        }

        @Nullable Object @Nullable [] pair(
                @Nullable Object @Nullable [] left, @Nullable Object @Nullable [] right) {
            @Nullable Object[] pair =
                    left == null || right == null ? null : columns.values(left, right);
            return pair == null || where == null || where.admits(pair, context) ? pair : null;
        }

        /** Replaces one pair by another of the same two keys; either may be none. */
        void replace(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
            if (after != null) {
                pairs++;
                send(after, Change.UPDATE);
            } else if (before != null) {
                send(before, Change.DELETE);
            }
        }

        void unmatched(@Nullable Object[] left, Change change) {
            if (keepLeft) {
                send(columns.values(left, null), change);
            }
        }

        void send(@Nullable Object[] values, Change change) {
            Identity key = Identity.of(Values.select(values, resultKey));
            if (delete != null && !key.equals(delete.identity())) {
                flush();
            }
            Event result = Event.changed(key, time, values, change, 1);
            delete = change.removes() ? result : null;
            if (!change.removes()) {
                context.emit(result);
            }
        }

        void flush() {
            if (delete != null) {
                context.emit(delete);
            }
        }
    }

    @Override
    public Key keyOf(Event change) {
        return Key.matching(change, change.isSecond() ? columns.rightKey() : columns.leftKey());
    }

    @Override
    public void onInput(Event change, KeyContext context) {
        context.use(change);
        Results results = new Results(change, context);
        @Nullable Object[] before = RetractRule.retracted(change);
        @Nullable Object[] after = RetractRule.added(change);
        if (!context.key().hasNull()) {
            Sides sides = context.get(SIDES) instanceof Sides stored ? stored : new Sides();
            Identity key = requireNonNull(change.identity());
            if (change.isSecond()) {
                onRight(sides, before, after, results);
            } else {
                onLeft(sides, key, after, results);
            }
            Sorted<Row> side = change.isSecond() ? sides.right : sides.left;
            if (after == null) {
                side.remove(new Row(key, change.values(), 0), context);
            } else {
                side.put(new Row(key, after, change.isSecond() ? 0 : results.pairs), context);
            }
            if (sides.left.size() + sides.right.size() == 0) {
                context.remove(SIDES);
            } else {
                context.put(SIDES, sides);
            }
        } else if (!change.isSecond()) {
            results.unmatched(change.values(), after == null ? Change.DELETE : Change.UPDATE);
        }
        results.flush();
    }

    private static void onLeft(
            Sides sides, Identity key, @Nullable Object @Nullable [] after, Results results) {
        Row old = sides.left.get(new Row(key, new Object[0], 0), results.context);
        if (old != null && old.partners == 0) {
            results.unmatched(old.values, Change.DELETE);
        }
        sides.right.replaceAll(
                right -> {
                    results.replace(
                            results.pair(old == null ? null : old.values, right.values),
                            results.pair(after, right.values));
                    return right;
                },
                results.context);
        if (after != null && results.pairs == 0) {
            results.unmatched(after, Change.UPDATE);
        }
    }

    private static void onRight(
            Sides sides,
            @Nullable Object @Nullable [] before,
            @Nullable Object @Nullable [] after,
            Results results) {
        sides.left.replaceAll(
                left -> {
                    @Nullable Object[] old = results.pair(left.values, before);
                    @Nullable Object[] current = results.pair(left.values, after);
                    long partners =
                            left.partners + (current == null ? 0 : 1) - (old == null ? 0 : 1);
                    if (left.partners == 0 && partners > 0) {
                        results.unmatched(left.values, Change.DELETE);
                    }
                    results.replace(old, current);
                    if (left.partners > 0 && partners == 0) {
                        results.unmatched(left.values, Change.UPDATE);
                    }
                    return new Row(left.key, left.values, partners);
                },
                results.context);
    }

    @Override
    public void onDue(long id, Page page, long now, KeyContext context) {
        throw new IllegalStateException("A table's row is kept until it is deleted");
    }

    @Override
    public Page read(long id, BytesIn in) {
        if (id != SIDES) {
            return Sorted.readLeaf(ROWS, in);
        }
        Sides sides = new Sides();
        sides.left.read(in);
        sides.right.read(in);
        return sides;
    }

    @Override
    public List<String> describe(long id, Page page, ZoneId zone) {
        return page instanceof Sides sides
                ? List.of(sides.left.size() + " left and " + sides.right.size() + " right rows")
                : List.of();
    }
}
