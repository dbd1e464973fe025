package dev.weir.core.alert;

import dev.weir.core.row.Type;
import dev.weir.core.text.BadSetting;
import dev.weir.core.text.BadValue;
import dev.weir.core.window.WindowGrid;

/** An alert's settings, checked in one place for job files and SQL. */
public record AlertSpec(long averageOver, long every, WindowGrid grid, Thresholds thresholds) {

    /** Checks the settings against each other. Both durations are positive. */
    public static AlertSpec of(long averageOver, long every, Thresholds thresholds)
            throws BadSetting {
        if (thresholds.clearBelow() != null && thresholds.clearBelow() > thresholds.above()) {
            throw new BadSetting("clear-below", "it must not be higher than above");
        }
        try {
            return new AlertSpec(
                    averageOver, every, WindowGrid.sliding(averageOver, every), thresholds);
        } catch (BadValue e) {
            throw new BadSetting("every", e.reason());
        }
    }

    /** The rule that watches a column of this type. */
    public AlertRule rule(int[] key, int value, Type type) throws BadSetting {
        if (!type.isNumber()) {
            throw new BadSetting("value", "it must be a number, but is a " + type);
        }
        return new AlertRule(key, value, type, grid, thresholds);
    }
}
