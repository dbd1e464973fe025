package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * {@code product} of integers or decimals. Factors lose their trailing zeros but the product does
 * not, so its size only grows and whether it overflows does not depend on their order.
 */
final class ExactProduct implements Accumulator {

    private final int minScale;
    private @Nullable BigDecimal product;
    private boolean overflowed;

    ExactProduct(int minScale) {
        this.minScale = minScale;
    }

    @Override
    public void add(Object value, Event row) {
        BigDecimal factor =
                value instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf((Long) value);
        BigDecimal stripped = factor.stripTrailingZeros();
        multiply(stripped.scale() < 0 ? stripped.setScale(0) : stripped);
    }

    @Override
    public void merge(Accumulator other) {
        ExactProduct factor = (ExactProduct) other;
        if (factor.product != null) {
            multiply(factor.product);
        }
        overflowed = (overflowed || factor.overflowed) && !isZero();
    }

    private void multiply(BigDecimal factor) {
        if (factor.signum() == 0 || isZero()) {
            product = BigDecimal.ZERO;
            overflowed = false;
        } else if (!overflowed) {
            product = product == null ? factor : product.multiply(factor);
            overflowed =
                    Math.max(product.precision(), product.scale()) > Aggregator.MAX_PRODUCT_DIGITS;
        }
    }

    private boolean isZero() {
        return product != null && product.signum() == 0;
    }

    @Override
    public @Nullable Object result() {
        if (product == null || overflowed) {
            return null;
        }
        return product.setScale(Math.max(minScale, product.stripTrailingZeros().scale()));
    }

    @Override
    public boolean overflowed() {
        return overflowed;
    }

    @Override
    public long weight() {
        return product == null ? 32 : 128 + product.precision();
    }

    @Override
    public void write(BytesOut out) {
        out.writeValue(product);
        out.writeBoolean(overflowed);
    }

    @Override
    public void read(BytesIn in) {
        product = (BigDecimal) in.readValue();
        overflowed = in.readBoolean();
    }
}
