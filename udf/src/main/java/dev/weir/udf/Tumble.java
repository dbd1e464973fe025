package dev.weir.udf;

import java.util.List;

/** WEIR_TUMBLE: windows of one size, end to end. */
public final class Tumble extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<String> lengths() {
        return List.of("size");
    }
}
