package dev.weir.udf;

import dev.weir.core.window.WindowSpec;

/** WEIR_SESSION: windows that end after a gap without rows. */
public final class Session extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    WindowSpec.Kind kind() {
        return WindowSpec.Kind.SESSION;
    }
}
