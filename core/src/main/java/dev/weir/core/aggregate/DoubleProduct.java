package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import org.jspecify.annotations.Nullable;

/**
 * {@code product} of doubles. The exponent is kept apart, so that only the final result can leave
 * the range of a double, whatever the order of the factors.
 */
final class DoubleProduct implements Accumulator {

    /** Beyond this, a power of two is infinite or zero as a double. */
    private static final int EXPONENT_BOUND = 4096;

    private boolean present;
    private double significand = 1;
    private long exponent;

    @Override
    public void add(Object value, Event row) {
        double factor = (Double) value;
        int power = Math.getExponent(factor);
        multiply(Math.scalb(factor, -power), power);
    }

    @Override
    public void merge(Accumulator other) {
        DoubleProduct factor = (DoubleProduct) other;
        if (factor.present) {
            multiply(factor.significand, factor.exponent);
        }
    }

    private void multiply(double factor, long power) {
        double product = significand * factor;
        int shift = Math.getExponent(product);
        present = true;
        significand = Math.scalb(product, -shift);
        exponent += power + shift;
    }

    private double value() {
        return Math.scalb(
                significand, (int) Math.max(-EXPONENT_BOUND, Math.min(EXPONENT_BOUND, exponent)));
    }

    @Override
    public @Nullable Object result() {
        return present && !overflowed() ? value() : null;
    }

    @Override
    public boolean overflowed() {
        return Double.isInfinite(value());
    }

    @Override
    public void write(BytesOut out) {
        out.writeBoolean(present);
        out.writeDouble(significand);
        out.writeLong(exponent);
    }

    @Override
    public void read(BytesIn in) {
        present = in.readBoolean();
        significand = in.readDouble();
        exponent = in.readLong();
    }
}
