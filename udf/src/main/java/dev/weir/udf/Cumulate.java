package dev.weir.udf;

import dev.weir.core.text.BadValue;
import dev.weir.core.window.WindowGrid;
import java.util.List;

/** WEIR_CUMULATE: windows with one start, which grow by a step up to the size. */
public final class Cumulate extends WindowFunction {

    private static final long serialVersionUID = 1L;

    @Override
    List<String> lengths() {
        return List.of("size", "step");
    }

    @Override
    WindowGrid grid(Arguments arguments) throws BadValue {
        return WindowGrid.cumulating(
                arguments.positiveMillis("size"), arguments.positiveMillis("step"));
    }
}
