package dev.weir.core.aggregate;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** {@code avg} of integers or decimals: the exact sum over the count, rounded half up once. */
final class ExactAverage extends ExactSum {

    private final int resultScale;

    ExactAverage(int scale, int resultScale) {
        super(scale);
        this.resultScale = resultScale;
    }

    @Override
    public @Nullable BigDecimal result() {
        BigDecimal sum = super.result();
        return sum == null
                ? null
                : sum.divide(BigDecimal.valueOf(count()), resultScale, RoundingMode.HALF_UP);
    }
}
