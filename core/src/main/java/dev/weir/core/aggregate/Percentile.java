package dev.weir.core.aggregate;

import com.datadoghq.sketch.ddsketch.DDSketch;
import com.datadoghq.sketch.ddsketch.DDSketches;
import com.datadoghq.sketch.ddsketch.encoding.ByteArrayInput;
import com.datadoghq.sketch.ddsketch.encoding.GrowingByteArrayOutput;
import com.datadoghq.sketch.ddsketch.store.Store;
import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import dev.weir.core.row.Type;
import dev.weir.core.row.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code percentile} by nearest rank: exact up to 1,000 values, and then from a DDSketch. */
final class Percentile implements Accumulator {
    private static final int MAX_EXACT = 1_000;

    /** Leaves room, within 1%, for rounding the answer to the column's scale. A stored format. */
    private static final double ACCURACY = 0.004;

    private final BigDecimal fraction;
    private final Type type;

    /** In order. Once there is a sketch, only the least and the greatest. */
    private final List<Object> values = new ArrayList<>();

    private @Nullable DDSketch sketch;

    Percentile(BigDecimal fraction, Type type) {
        this.fraction = fraction;
        this.type = type;
    }

    @Override
    public void add(Object value, Event row) {
        insert(value);
    }

    private void insert(Object value) {
        if (sketch == null && values.size() < MAX_EXACT) {
            int found = Collections.binarySearch(values, value, Values::compare);
            values.add(found < 0 ? -1 - found : found, value);
        } else {
            accept(sketch(), value);
            widen(value);
        }
    }

    private static void accept(DDSketch sketch, Object value) {
        double limit = sketch.getIndexMapping().maxIndexableValue();
        sketch.accept(Math.max(-limit, Math.min(limit, ((Number) value).doubleValue())));
    }

    private DDSketch sketch() {
        if (sketch == null) {
            DDSketch made = DDSketches.unboundedDense(ACCURACY);
            values.forEach(value -> accept(made, value));
            if (values.size() > 2) {
                values.subList(1, values.size() - 1).clear();
            }
            sketch = made;
        }
        return sketch;
    }

    private void widen(Object value) {
        if (values.size() < 2) {
            values.add(value);
            values.sort(Values::compare);
        } else if (Values.compare(value, values.get(0)) < 0) {
            values.set(0, value);
        } else if (Values.compare(value, values.get(1)) > 0) {
            values.set(1, value);
        }
    }

    @Override
    public void merge(Accumulator other) {
        Percentile more = (Percentile) other;
        if (more.sketch == null) {
            more.values.forEach(this::insert);
        } else {
            sketch().mergeWith(more.sketch);
            more.values.forEach(this::widen);
        }
    }

    @Override
    public @Nullable Object result() {
        long count = sketch == null ? values.size() : (long) sketch.getCount();
        long rank =
                Math.max(
                        1,
                        fraction.multiply(BigDecimal.valueOf(count))
                                .setScale(0, RoundingMode.CEILING)
                                .longValue());
        if (sketch == null) {
            return count == 0 ? null : values.get((int) rank - 1);
        }
        // The sketch counts ranks from 0, and rounds them down.
        double near = sketch.getValueAtQuantile(Math.min(1, (rank - 0.5) / (double) (count - 1)));
        if (rank == 1 || near <= ((Number) values.get(0)).doubleValue()) {
            return values.get(0);
        } else if (rank == count || near >= ((Number) values.get(1)).doubleValue()) {
            return values.get(1);
        }
        return switch (type.kind()) {
            case DOUBLE -> near;
            case DECIMAL -> BigDecimal.valueOf(near).setScale(type.scale(), RoundingMode.HALF_UP);
            default -> Math.round(near);
        };
    }

    @Override
    public long weight() {
        return 80
                + 40L * values.size()
                + (sketch == null
                        ? 0
                        : weight(sketch.getNegativeValueStore())
                                + weight(sketch.getPositiveValueStore()));
    }

    private static long weight(Store bins) {
        return bins.isEmpty()
                ? 64
                : 600L + (long) Double.BYTES * (bins.getMaxIndex() - bins.getMinIndex());
    }

    @Override
    public void write(BytesOut out) {
        out.writeValues(values.toArray());
        try {
            GrowingByteArrayOutput bins = GrowingByteArrayOutput.withDefaultInitialCapacity();
            if (sketch != null) {
                sketch.encode(bins, true);
            }
            out.writeBytes(bins.trimmedCopy());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void read(BytesIn in) {
        for (int left = in.readInt(); left > 0; left--) {
            values.add(in.readPresentValue());
        }
        byte[] bins = in.readBytes();
        try {
            if (bins.length > 0) {
                sketch = DDSketches.unboundedDense(ACCURACY);
                sketch.decodeAndMergeWith(ByteArrayInput.wrap(bins));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
