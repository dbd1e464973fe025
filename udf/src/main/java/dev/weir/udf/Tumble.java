package dev.weir.udf;

import dev.weir.core.window.WindowSpec;

/** WEIR_TUMBLE: windows of one size, end to end. */
public final class Tumble extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    WindowSpec.Kind kind() {
        return WindowSpec.Kind.TUMBLING;
    }
}
