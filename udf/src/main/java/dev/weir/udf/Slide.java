package dev.weir.udf;

import dev.weir.core.text.BadValue;
import dev.weir.core.window.WindowGrid;
import java.util.List;

/** WEIR_SLIDE: windows of one size, which start every slide. */
public final class Slide extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<String> lengths() {
        return List.of("size", "slide");
    }

    @Override
    WindowGrid grid(Arguments arguments) throws BadValue {
        return WindowGrid.sliding(
                arguments.positiveMillis("size"), arguments.positiveMillis("slide"));
    }
}
