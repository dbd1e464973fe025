package dev.weir.core.running;

import static java.util.Objects.requireNonNull;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregator;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running {@code collect} or {@code count_distinct}, spread over pages so that a row changes one
 * small chunk: a list fills its chunks in turn, and a set picks one by hash.
 */
final class PagedCollection {

    private static final int LIST_CHUNK = 256;
    private static final int SET_CHUNK_BITS = 10;

    private static final class Chunk implements Page {
        final Collection<Object> values;
        long weight = 160;

        Chunk(boolean distinct) {
            values = distinct ? new HashSet<>() : new ArrayList<>();
        }

        boolean add(Object value) {
            boolean added = values.add(value);
            weight += added ? 40 + Values.weight(value) : 0;
            return added;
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
            out.writeValues(values.toArray());
        }
    }

    private final int number;
    private final boolean distinct;
    private final BitSet chunks = new BitSet();

    /** One past the limit once it has overflowed, after which nothing is kept. */
    private int size;

    PagedCollection(int number, boolean distinct) {
        this.number = number;
        this.distinct = distinct;
    }

    static boolean serves(Aggregate aggregate) {
        return aggregate.function() == Aggregator.COLLECT
                || aggregate.function() == Aggregator.COUNT_DISTINCT;
    }

    static int numberOf(long pageId) {
        return (int) (pageId >>> Integer.SIZE) - 1;
    }

    private long pageId(int chunk) {
        return (number + 1L) << Integer.SIZE | chunk;
    }

    void add(@Nullable Object value, KeyContext context) {
        if (value == null || overflowed()) {
            return;
        }
        int index =
                distinct
                        ? (Values.stableHash(value) * 0x9E3779B9)
                                >>> (Integer.SIZE - SET_CHUNK_BITS)
                        : size / LIST_CHUNK;
        Chunk chunk = chunks.get(index) ? chunk(index, context) : new Chunk(distinct);
        if (chunk.add(value)) {
            chunks.set(index);
            context.put(pageId(index), chunk);
            size++;
            if (overflowed()) {
                clear(context);
            }
        }
    }

    private Chunk chunk(int index, KeyContext context) {
        return (Chunk) requireNonNull(context.get(pageId(index)));
    }

    private boolean overflowed() {
        return size > (distinct ? Aggregator.MAX_DISTINCT : Aggregator.MAX_COLLECTED);
    }

    int size() {
        return size;
    }

    /** Null only if it has overflowed. */
    @Nullable Object result(KeyContext context) {
        if (overflowed()) {
            return null;
        }
        if (distinct) {
            return (long) size;
        }
        List<Object> list = new ArrayList<>(size);
        chunks.stream().forEach(index -> list.addAll(chunk(index, context).values));
        return list;
    }

    void clear(KeyContext context) {
        chunks.stream().forEach(index -> context.remove(pageId(index)));
        chunks.clear();
    }

    void write(BytesOut out) {
        out.writeLong(size);
        out.writeBytes(chunks.toByteArray());
    }

    void read(BytesIn in) {
        size = in.readInt();
        chunks.or(BitSet.valueOf(in.readBytes()));
    }

    static Page readChunk(BytesIn in, boolean distinct) {
        Chunk chunk = new Chunk(distinct);
        for (int left = in.readInt(); left > 0; left--) {
            chunk.add(in.readPresentValue());
        }
        return chunk;
    }
}
