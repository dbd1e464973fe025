package dev.weir.core.alert;

import dev.weir.core.row.Time;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * When an alert fires and resolves.
 *
 * @param clearBelow null to resolve as soon as the average is no longer above
 * @param sustain how long the average must have been above, from the first such window's end
 * @param noDataAfter {@link Time#FOREVER} for never
 */
public record Thresholds(
        long minSamples, double above, @Nullable Double clearBelow, long sustain, long noDataAfter)
        implements Serializable {

    boolean clears(double average) {
        return clearBelow == null ? average <= above : average < clearBelow;
    }
}
