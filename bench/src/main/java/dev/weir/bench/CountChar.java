package dev.weir.bench;

import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/** The user's function of Nexmark's q14. */
public final class CountChar extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public long eval(@Nullable String text, String letter) {
        long count = 0;
        for (int i = 0; text != null && i < text.length(); i++) {
            count += text.charAt(i) == letter.charAt(0) ? 1 : 0;
        }
        return count;
    }
}
