package dev.weir.core.rule;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Items in the order of their times, as a member of a page. A few are stored in that page. Many are
 * cut into parts, each a page of its own, so that one key's may outgrow the heap; the owner then
 * has 16 bytes for each part. The owner must be put after any change.
 */
public final class Timeline<T> {
    /** What a timeline needs to know of its items. */
    public interface Items<T> {
        long time(T item);

        long weight(T item);

        void write(T item, BytesOut out);

        T read(BytesIn in);
    }

    private static final int MAX_ITEMS = 256;

    /** A part's id has 41 bits of its timeline's name, and these of its number. A stored format. */
    private static final int NUMBER_BITS = 21;

    private static final long NAME_MASK = Page.FIRST_PART / (1L << NUMBER_BITS) - 1;

    /** Items in order. Equal times keep the order in which they were added. */
    public static final class Part<T> implements Page {
        private final Items<T> kind;
        private final List<T> items = new ArrayList<>(0);
        private long weight;

        private Part(Items<T> kind) {
            this.kind = kind;
        }

        public List<T> items() {
            return items;
        }

        private void add(int index, T item) {
            items.add(index, item);
            weight += kind.weight(item);
        }

        private void drain(int from, int to, Consumer<T> removed) {
            List<T> range = items.subList(from, to);
            for (T item : range) {
                weight -= kind.weight(item);
                removed.accept(item);
            }
            range.clear();
        }

        private int countBefore(long time) {
            return Timeline.countBefore(items, kind::time, time);
        }

        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return 64 + weight;
        }

        @Override
        public void write(BytesOut out) {
            out.writeLong(items.size());
            items.forEach(item -> kind.write(item, out));
        }

        private Part<T> read(long count, BytesIn in) {
            for (int i = 0; i < count; i++) {
                add(i, kind.read(in));
            }
            return this;
        }
    }

    /** A part's id, and the time of its first item. */
    private record Entry(long first, long id) {}

    private final Part<T> inline;
    private List<Entry> parts = List.of();
    private long numbered;

    public Timeline(Items<T> kind) {
        inline = new Part<>(kind);
    }

    public static <T> Page readPart(Items<T> kind, BytesIn in) {
        return new Part<>(kind).read(in.readLong(), in);
    }

    private static <E> int countBefore(List<E> sorted, ToLongFunction<E> timeOf, long time) {
        int low = 0;
        int high = sorted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (timeOf.applyAsLong(sorted.get(middle)) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The last part that starts before this time, or else the first. */
    private int partBefore(long time) {
        return Math.max(0, countBefore(parts, Entry::first, time) - 1);
    }

    @SuppressWarnings("unchecked")
    private Part<T> part(int index, KeyContext context) {
        return parts.isEmpty()
                ? inline
                : (Part<T>) requireNonNull(context.get(parts.get(index).id));
    }

    /**
     * Adds an item after those of its time. {@code name} tells this timeline from the key's others.
     */
    public void add(T item, long name, KeyContext context) {
        long next = inline.kind.time(item) + 1;
        int index = partBefore(next);
        Part<T> part = part(index, context);
        part.add(part.countBefore(next), item);
        if (part.items.size() > MAX_ITEMS) {
            split(index, part, name, context);
        } else if (!parts.isEmpty()) {
            store(index, part, context);
        }
    }

    private void split(int index, Part<T> full, long name, KeyContext context) {
        if (parts.isEmpty()) {
            parts = new ArrayList<>();
        } else {
            context.remove(parts.remove(index).id);
        }
        for (int at = index; !full.items.isEmpty(); at++) {
            Part<T> half = new Part<>(inline.kind);
            full.drain(
                    0,
                    Math.min(full.items.size(), MAX_ITEMS / 2 + 1),
                    item -> half.add(half.items.size(), item));
            parts.add(
                    at,
                    new Entry(
                            0,
                            Page.FIRST_PART
                                    | (name & NAME_MASK) << NUMBER_BITS
                                    | numbered++ % (1L << NUMBER_BITS)));
            store(at, half, context);
        }
    }

    private void store(int index, Part<T> part, KeyContext context) {
        parts.set(index, new Entry(inline.kind.time(part.items.get(0)), parts.get(index).id));
        context.put(parts.get(index).id, part);
    }

    /** Puts an item in the place of the last one of its time, which must be there. */
    public void replace(T item, KeyContext context) {
        long next = inline.kind.time(item) + 1;
        int index = partBefore(next);
        Part<T> part = part(index, context);
        int at = part.countBefore(next) - 1;
        part.drain(at, at + 1, old -> {});
        part.add(at, item);
        if (!parts.isEmpty()) {
            store(index, part, context);
        }
    }

    /** The last item at or before a time. */
    public @Nullable T floor(long time, KeyContext context) {
        Part<T> part = part(partBefore(time + 1), context);
        int count = part.countBefore(time + 1);
        return count == 0 ? null : part.items.get(count - 1);
    }

    /** The time of the first item after a time, or {@link Time#END}. */
    public long timeAfter(long time, KeyContext context) {
        int index = partBefore(time + 1);
        Part<T> part = part(index, context);
        int count = part.countBefore(time + 1);
        if (count < part.items.size()) {
            return inline.kind.time(part.items.get(count));
        }
        return index + 1 < parts.size() ? parts.get(index + 1).first : Time.END;
    }

    /** {@link Time#END} if it is empty. */
    public long firstTime() {
        if (!parts.isEmpty()) {
            return parts.get(0).first;
        }
        return inline.items.isEmpty() ? Time.END : inline.kind.time(inline.items.get(0));
    }

    /**
     * Visits the items from and to these times, both included.
     *
     * @param changes says whether it has changed an item, other than in its time or weight
     * @return whether the owner has changed
     */
    public boolean visit(long from, long to, Predicate<T> changes, KeyContext context) {
        if (parts.isEmpty()) {
            return visit(inline, from, to, changes);
        }
        for (int index = partBefore(from);
                index < parts.size() && parts.get(index).first <= to;
                index++) {
            Part<T> part = part(index, context);
            if (visit(part, from, to, changes)) {
                store(index, part, context);
            }
            context.release(parts.get(index).id);
        }
        return false;
    }

    private static <T> boolean visit(Part<T> part, long from, long to, Predicate<T> changes) {
        boolean changed = false;
        for (int i = part.countBefore(from);
                i < part.items.size() && part.kind.time(part.items.get(i)) <= to;
                i++) {
            changed |= changes.test(part.items.get(i));
        }
        return changed;
    }

    public void removeBefore(long time, Consumer<T> removed, KeyContext context) {
        inline.drain(0, inline.countBefore(time), removed);
        int emptied = 0;
        while (emptied < parts.size() && parts.get(emptied).first < time) {
            Part<T> part = part(emptied, context);
            part.drain(0, part.countBefore(time), removed);
            if (part.items.isEmpty()) {
                context.remove(parts.get(emptied++).id);
            } else {
                store(emptied, part, context);
            }
        }
        if (emptied > 0) {
            parts.subList(0, emptied).clear();
        }
    }

    /** The items that are in the owner's page. */
    public List<T> inline() {
        return inline.items;
    }

    public long weight() {
        return 32 + inline.weight() + 40L * parts.size();
    }

    /** The number of items and the items, or minus the number of parts and their entries. */
    public void write(BytesOut out) {
        if (parts.isEmpty()) {
            inline.write(out);
            return;
        }
        out.writeLong(-parts.size());
        out.writeLong(numbered);
        for (Entry entry : parts) {
            out.writeLong(entry.first);
            out.writeLong(entry.id);
        }
    }

    /** Fills a new timeline, given the first number that {@link #write} wrote. */
    public void read(long count, BytesIn in) {
        if (count >= 0) {
            inline.read(count, in);
            return;
        }
        numbered = in.readLong();
        parts = new ArrayList<>();
        while (parts.size() < -count) {
            parts.add(new Entry(in.readLong(), in.readLong()));
        }
    }
}
