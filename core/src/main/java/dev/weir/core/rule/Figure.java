package dev.weir.core.rule;

import java.util.Locale;

/**
 * What is counted for each input. READ is the sum of the next five; UNMATCHED is a part of USED.
 */
public enum Figure {
    READ,
    USED,
    FILTERED,
    DUPLICATE,
    LATE,
    REJECTED,
    UNMATCHED;

    /** Its name in the summary, in metrics and in state. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
