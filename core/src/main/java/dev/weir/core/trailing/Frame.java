package dev.weir.core.trailing;

import static java.util.Objects.requireNonNull;

import dev.weir.core.aggregate.Accumulator;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One key's rows, numbered in the order of their times. Those from {@code first} up to {@code next}
 * are in the frame.
 *
 * <p>Each 16 rows make a block, each 16 blocks a higher one, and so on. A page of level 0 has a
 * block's rows, and one of a higher level the totals of the blocks below. So any range is covered
 * by at most 30 totals for each level. The rows of the unfinished block are in this page itself.
 */
final class Frame implements Page {
    /** These three are a stored format. */
    private static final int BLOCK_BITS = 4;

    private static final int LEVEL_SHIFT = 56;
    private static final int BLOCK = 1 << BLOCK_BITS;

    private record Rows(List<Event> rows) implements Page {
        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return weightOf(rows);
        }

        @Override
        public void write(BytesOut out) {
            out.writeList(rows, Event::write);
        }
    }

    private record Blocks(List<Accumulator[]> totals) implements Page {
        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return 120 + totals.stream().mapToLong(Aggregates::weight).sum();
        }

        @Override
        public void write(BytesOut out) {
            out.writeList(totals, Aggregates::write);
        }
    }

    long first;
    long next;

    /** The rows from here on wait for others of their time. */
    long sent;

    long newest;
    long due;

    /** By aggregate, the number of different values of those that count them. */
    long[] distinct = {};

    private List<Event> tail = new ArrayList<>(1);

    private static long id(int level, long row) {
        return (level + 1L) << LEVEL_SHIFT | row >> shift(level + 1);
    }

    private static int shift(int level) {
        return BLOCK_BITS * level;
    }

    Event row(long number, KeyContext context) {
        List<Event> block =
                number >= next - tail.size()
                        ? tail
                        : ((Rows) requireNonNull(context.get(id(0, number)))).rows;
        return block.get((int) (number % BLOCK));
    }

    void add(Event row, Aggregates aggregates, KeyContext context) {
        long number = next++;
        newest = row.time();
        tail.add(row);
        if (tail.size() < BLOCK) {
            return;
        }
        context.put(id(0, number), new Rows(tail));
        Accumulator[] finished = aggregates.create();
        for (Event member : tail) {
            aggregates.add(finished, member);
        }
        tail = new ArrayList<>(1);
        for (int level = 1; ; level++) {
            Blocks page =
                    context.get(id(level, number)) instanceof Blocks stored
                            ? stored
                            : new Blocks(new ArrayList<>());
            page.totals.add(finished);
            context.put(id(level, number), page);
            if (page.totals.size() < BLOCK) {
                return;
            }
            finished = aggregates.create();
            for (Accumulator[] block : page.totals) {
                Aggregates.merge(finished, block);
            }
        }
    }

    /** Takes the oldest row out of the frame, and deletes the pages that it was the last of. */
    void dropFirst(KeyContext context) {
        long dropped = first++;
        for (int level = 0; first % (1L << shift(level + 1)) == 0; level++) {
            context.remove(id(level, dropped));
        }
    }

    /** Deletes the unfinished pages, once every row has been dropped. */
    void free(KeyContext context) {
        for (int level = 1; next >> shift(level) > 0; level++) {
            context.remove(id(level, next));
        }
    }

    Accumulator[] totals(Aggregates aggregates, KeyContext context) {
        Accumulator[] totals = aggregates.create();
        for (long at = first; at < next && aggregates.size() > 0; ) {
            // The highest block that starts here and ends in the frame.
            int level =
                    Math.min(
                                    Long.numberOfTrailingZeros(at),
                                    Long.SIZE - 1 - Long.numberOfLeadingZeros(next - at))
                            / BLOCK_BITS;
            if (level == 0) {
                aggregates.add(totals, row(at, context));
            } else {
                Aggregates.merge(
                        totals,
                        ((Blocks) requireNonNull(context.get(id(level, at))))
                                .totals.get((int) ((at >> shift(level)) % BLOCK)));
            }
            at += 1L << shift(level);
        }
        return totals;
    }

    @Override
    public long due() {
        return due;
    }

    @Override
    public long weight() {
        return 56 + weightOf(tail);
    }

    private static long weightOf(List<Event> rows) {
        long weight = 120;
        for (Event row : rows) {
            weight += row.weight();
        }
        return weight;
    }

    @Override
    public void write(BytesOut out) {
        LongStream.of(first, next, sent, newest, Time.END - due).forEach(out::writeLong);
        out.writeList(tail, Event::write);
        out.writeLong(distinct.length);
        Arrays.stream(distinct).forEach(out::writeLong);
    }

    /** Reads a frame, whose id is 0, or one of its blocks. */
    static Page read(long id, BytesIn in, Aggregates aggregates) {
        if (id != 0) {
            return id >> LEVEL_SHIFT == 1
                    ? new Rows(in.readList(Event::read))
                    : new Blocks(in.readList(aggregates::read));
        }
        Frame frame = new Frame();
        frame.first = in.readLong();
        frame.next = in.readLong();
        frame.sent = in.readLong();
        frame.newest = in.readLong();
        frame.due = Time.END - in.readLong();
        frame.tail = in.readList(Event::read);
        frame.distinct = LongStream.generate(in::readLong).limit(in.readInt()).toArray();
        return frame;
    }
}
