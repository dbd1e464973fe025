package dev.weir.udf;

import java.util.List;

/** WEIR_SESSION: windows that end after a gap without rows. */
public final class Session extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<String> lengths() {
        return List.of("gap");
    }
}
