package dev.weir.core.rule;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A sorted set, as a member of a page, in which each change costs a logarithm of the size. The
 * lowest items are in that page. The others are in leaves, each a page of its own, of which the
 * owner keeps a lower bound. The owner must be put after any change.
 */
public final class Sorted<T> {

    /** The order of the items, and how they are stored. */
    public interface Items<T> extends Comparator<T> {
        long weight(T item);

        void write(T item, BytesOut out);

        T read(BytesIn in);
    }

    private static final int MAX_ITEMS = 128;

    /** A leaf's id has the set's name above these bits of its number. A stored format. */
    private static final int NUMBER_BITS = 44;

    /** Items in order. */
    public static final class Leaf<T> implements Page {
        private final Items<T> kind;
        private final List<T> items;
        private long weight = 64;

        private Leaf(Items<T> kind, List<T> items) {
            this.kind = kind;
            this.items = new ArrayList<>(items);
            items.forEach(item -> weight += kind.weight(item));
        }

        public int size() {
            return items.size();
        }

        private int find(T item) {
            return Collections.binarySearch(items, item, kind);
        }

        private void add(int index, T item) {
            items.add(index, item);
            weight += kind.weight(item);
        }

        private T remove(int index) {
            weight -= kind.weight(items.get(index));
            return items.remove(index);
        }

        private void set(int index, T item) {
            weight += kind.weight(item) - kind.weight(items.set(index, item));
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
            out.writeList(items, kind::write);
        }
    }

    private final long name;

    /** Leaf 0, which is empty only if the set is. */
    private Leaf<T> lowest;

    /** An id and a bound for each further leaf. */
    private final List<Long> ids = new ArrayList<>(0);

    private Leaf<T> bounds;
    private long numbered;
    private long size;

    /** {@code name} tells this set from the key's others, and is below 100,000. */
    public Sorted(Items<T> kind, int name) {
        this.name = name;
        this.lowest = new Leaf<>(kind, List.of());
        this.bounds = new Leaf<>(kind, List.of());
    }

    public static <T> Leaf<T> readLeaf(Items<T> kind, BytesIn in) {
        return new Leaf<>(kind, in.readList(kind::read));
    }

    public long size() {
        return size;
    }

    private int leafOf(T item) {
        int found = bounds.find(item);
        return found < 0 ? -1 - found : found + 1;
    }

    @SuppressWarnings("unchecked")
    private Leaf<T> leaf(int index, KeyContext context) {
        return index == 0 ? lowest : (Leaf<T>) requireNonNull(context.get(ids.get(index - 1)));
    }

    private void store(int index, Leaf<T> leaf, KeyContext context) {
        if (index == 0) {
            lowest = leaf;
        } else {
            context.put(ids.get(index - 1), leaf);
        }
    }

    /** The item that compares equal to this one. */
    public @Nullable T get(T like, KeyContext context) {
        Leaf<T> leaf = leaf(leafOf(like), context);
        int found = leaf.find(like);
        return found < 0 ? null : leaf.items.get(found);
    }

    public @Nullable T first() {
        return size == 0 ? null : lowest.items.get(0);
    }

    public @Nullable T last(KeyContext context) {
        List<T> highest = leaf(ids.size(), context).items;
        return size == 0 ? null : highest.get(highest.size() - 1);
    }

    /** Adds an item, in the place of one that compares equal. */
    public void put(T item, KeyContext context) {
        int index = leafOf(item);
        Leaf<T> leaf = leaf(index, context);
        int found = leaf.find(item);
        if (found >= 0) {
            leaf.set(found, item);
        } else {
            leaf.add(-1 - found, item);
            size++;
        }
        if (leaf.size() > MAX_ITEMS) {
            List<T> upper = leaf.items.subList(MAX_ITEMS / 2, leaf.size());
            bounds.add(index, upper.get(0));
            ids.add(index, Page.FIRST_PART + (name << NUMBER_BITS) + numbered++);
            store(index + 1, new Leaf<>(leaf.kind, upper), context);
            leaf = new Leaf<>(leaf.kind, leaf.items.subList(0, MAX_ITEMS / 2));
        }
        store(index, leaf, context);
    }

    /** Removes the item that compares equal to this one, which must be there. */
    public T remove(T like, KeyContext context) {
        int index = leafOf(like);
        Leaf<T> leaf = leaf(index, context);
        T removed = leaf.remove(leaf.find(like));
        size--;
        if (leaf.size() > 0 || ids.isEmpty()) {
            store(index, leaf, context);
            return removed;
        }
        if (index == 0) {
            lowest = leaf(1, context);
        }
        int freed = Math.max(0, index - 1);
        bounds.remove(freed);
        context.remove(ids.remove(freed));
        return removed;
    }

    /**
     * Visits every item in order. The visitor gives it back, or one that compares equal to put in
     * its place.
     */
    public void replaceAll(UnaryOperator<T> visitor, KeyContext context) {
        for (int index = 0; index <= ids.size(); index++) {
            Leaf<T> leaf = leaf(index, context);
            boolean changed = false;
            for (int at = 0; at < leaf.size(); at++) {
                T next = visitor.apply(leaf.items.get(at));
                if (!next.equals(leaf.items.get(at))) {
                    leaf.set(at, next);
                    changed = true;
                }
            }
            if (changed) {
                store(index, leaf, context);
            }
            if (index > 0) {
                context.release(ids.get(index - 1));
            }
        }
    }

    public long weight() {
        return 64 + lowest.weight + bounds.weight + 24L * ids.size();
    }

    public void write(BytesOut out) {
        out.writeLong(numbered);
        out.writeLong(size);
        out.writeList(ids, (id, to) -> to.writeLong(id));
        bounds.write(out);
        lowest.write(out);
    }

    /** Fills a new set with what {@link #write} wrote. */
    public void read(BytesIn in) {
        numbered = in.readLong();
        size = in.readLong();
        ids.addAll(in.readList(BytesIn::readLong));
        bounds = readLeaf(lowest.kind, in);
        lowest = readLeaf(lowest.kind, in);
    }
}
