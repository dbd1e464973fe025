package dev.weir.udf;

import dev.weir.core.window.WindowSpec;

/** WEIR_SLIDE: windows of one size, which start every slide. */
public final class Slide extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    WindowSpec.Kind kind() {
        return WindowSpec.Kind.SLIDING;
    }
}
