package dev.weir.udf;

import dev.weir.core.window.WindowSpec;

/** WEIR_CUMULATE: windows with one start, which grow by a step up to the size. */
public final class Cumulate extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    WindowSpec.Kind kind() {
        return WindowSpec.Kind.CUMULATING;
    }
}
