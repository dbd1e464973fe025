package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;

/**
 * {@code approx_count_distinct}, from a HyperLogLog of at most 32 KiB whose standard error is 0.6%.
 */
final class ApproximateDistinct implements Accumulator {
    /** The logarithm of the number of registers. A stored format. */
    private static final int PRECISION = 15;

    private final Union sketch = new Union(PRECISION);

    @Override
    public void add(Object value, Event row) {
        BytesOut bytes = new BytesOut();
        bytes.writeValue(value);
        sketch.update(bytes.toArray());
    }

    @Override
    public void merge(Accumulator other) {
        sketch.update(((ApproximateDistinct) other).sketch.getResult(TgtHllType.HLL_8));
    }

    /** The sketch's default estimate depends on the order of the values; this one does not. */
    @Override
    public Object result() {
        return Math.round(sketch.getCompositeEstimate());
    }

    @Override
    public long weight() {
        return 128L + sketch.getUpdatableSerializationBytes();
    }

    @Override
    public void write(BytesOut out) {
        out.writeBytes(sketch.getResult(TgtHllType.HLL_4).toCompactByteArray());
    }

    @Override
    public void read(BytesIn in) {
        sketch.update(HllSketch.heapify(in.readBytes()));
    }
}
