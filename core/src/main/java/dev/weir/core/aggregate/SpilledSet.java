package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.rule.KeyContext;
import dev.weir.core.rule.Page;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;

/**
 * A set of values in pages of its own, so that it may outgrow the heap. The top bits of a value's
 * hash pick its bucket, which holds values in their stored form and is searched from its start.
 */
public final class SpilledSet {
    /**
     * A bucket's id has the set's number above these bits, then a 1 and the bucket's. A stored
     * format.
     */
    private static final int BUCKET_BITS = 26;

    private static final int MAX_MEAN_BUCKET = 64;

    /** Each value's hash, the length of its bytes, and those. */
    private static final class Bucket implements Page {
        private static final int HEAD = 2 * Integer.BYTES;

        private ByteBuffer entries;

        Bucket(byte[] bytes) {
            entries = ByteBuffer.wrap(bytes).position(bytes.length);
        }

        boolean add(int hash, ByteBuffer value) {
            for (int at = 0; at < entries.position(); at = after(at)) {
                if (entries.getInt(at) == hash && value(at).equals(value)) {
                    return false;
                }
            }
            if (entries.remaining() < HEAD + value.remaining()) {
                entries =
                        ByteBuffer.allocate(entries.position() * 5 / 4 + HEAD + value.remaining())
                                .put(entries.flip());
            }
            entries.putInt(hash).putInt(value.remaining()).put(value.duplicate());
            return true;
        }

        private int after(int at) {
            return at + HEAD + entries.getInt(at + Integer.BYTES);
        }

        private ByteBuffer value(int at) {
            return entries.slice(at + HEAD, after(at) - at - HEAD);
        }

        void forEach(ObjIntConsumer<ByteBuffer> action) {
            for (int at = 0; at < entries.position(); at = after(at)) {
                action.accept(value(at), entries.getInt(at));
            }
        }

        @Override
        public long due() {
            return Time.END;
        }

        @Override
        public long weight() {
            return 88L + entries.capacity();
        }

        @Override
        public void write(BytesOut out) {
            out.writeBytes(Arrays.copyOf(entries.array(), entries.position()));
        }
    }

    /** Also the id of an empty page, which shows that the number is taken. */
    private final long base;

    private int bits;
    private long size;

    private SpilledSet(long base, int bits, long size) {
        this.base = base;
        this.bits = bits;
        this.size = size;
    }

    /** An empty set, under the first free number from {@code seed} on. */
    public static SpilledSet create(int seed, KeyContext context) {
        long base = Page.FIRST_PART | Integer.toUnsignedLong(seed) << BUCKET_BITS;
        while (context.get(base) != null) {
            base += 1L << BUCKET_BITS;
        }
        context.put(base, new Bucket(new byte[0]));
        return new SpilledSet(base, 0, 0);
    }

    public static Page readBucket(BytesIn in) {
        return new Bucket(in.readBytes());
    }

    public long size() {
        return size;
    }

    private long id(int bucket) {
        return base | 1L << bits | bucket;
    }

    private static int bucketOf(int hash, int bits) {
        return (int) (Integer.toUnsignedLong(hash) >>> (Integer.SIZE - bits));
    }

    private static ByteBuffer stored(Object value) {
        BytesOut out = new BytesOut();
        out.writeValue(value);
        return ByteBuffer.wrap(out.buffer(), 0, out.size());
    }

    /** A stored format: FNV-1a, whose bits are then mixed so that the top ones vary. */
    private static int hash(ByteBuffer value) {
        long hash = 0xCBF29CE484222325L;
        for (int i = value.position(); i < value.limit(); i++) {
            hash = (hash ^ (value.get(i) & 0xFF)) * 0x100000001B3L;
        }
        return (int) (((hash ^ (hash >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
    }

    public void add(Object value, KeyContext context) {
        ByteBuffer bytes = stored(value);
        add(bytes, hash(bytes), context);
    }

    private void add(ByteBuffer value, int hash, KeyContext context) {
        long id = id(bucketOf(hash, bits));
        Bucket bucket = context.get(id) instanceof Bucket stored ? stored : new Bucket(new byte[0]);
        if (bucket.add(hash, value)) {
            context.put(id, bucket);
            size++;
        }
        context.release(id);
        if (size > (long) MAX_MEAN_BUCKET << bits && bits < BUCKET_BITS - 1) {
            grow(context);
        }
    }

    private void grow(KeyContext context) {
        for (int number = 0; number < 1 << bits; number++) {
            Bucket[] halves = {new Bucket(new byte[0]), new Bucket(new byte[0])};
            forEach(
                    number,
                    (value, hash) -> halves[bucketOf(hash, bits + 1) & 1].add(hash, value),
                    context);
            context.remove(id(number));
            for (int half = 0; half < 2; half++) {
                long id = base | (2L << bits) | (2L * number + half);
                context.put(id, halves[half]);
                context.release(id);
            }
        }
        bits++;
    }

    private void forEach(int number, ObjIntConsumer<ByteBuffer> action, KeyContext context) {
        if (context.get(id(number)) instanceof Bucket bucket) {
            context.release(id(number));
            bucket.forEach(action);
        }
    }

    /** Adds another set's values, and frees that one. */
    void absorb(SpilledSet other, KeyContext context) {
        for (int number = 0; number < 1 << other.bits; number++) {
            other.forEach(number, (value, hash) -> add(value, hash, context), context);
        }
        other.free(context);
    }

    public void free(KeyContext context) {
        for (int number = 0; number < 1 << bits; number++) {
            context.remove(id(number));
        }
        context.remove(base);
    }

    /**
     * The size of the union of these sets and values, which is counted a range of hashes at a time.
     */
    static long sizeOfUnion(List<SpilledSet> sets, Set<Object> values, KeyContext context) {
        int depth = sets.stream().mapToInt(set -> set.bits).min().orElseThrow();
        Map<Integer, List<ByteBuffer>> loose =
                values.stream()
                        .map(SpilledSet::stored)
                        .collect(Collectors.groupingBy(value -> bucketOf(hash(value), depth)));
        long size = 0;
        for (int range = 0; range < 1 << depth; range++) {
            Set<ByteBuffer> seen = new HashSet<>(loose.getOrDefault(range, List.of()));
            for (SpilledSet set : sets) {
                int finer = set.bits - depth;
                for (int number = range << finer; number < (range + 1) << finer; number++) {
                    set.forEach(number, (value, hash) -> seen.add(value), context);
                }
            }
            size += seen.size();
        }
        return size;
    }

    public void write(BytesOut out) {
        out.writeLong(base);
        out.writeLong(bits);
        out.writeLong(size);
    }

    public static SpilledSet read(BytesIn in) {
        return new SpilledSet(in.readLong(), in.readInt(), in.readLong());
    }
}
