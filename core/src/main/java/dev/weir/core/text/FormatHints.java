package dev.weir.core.text;

import dev.weir.core.row.Type;
import java.io.Serializable;

/**
 * How a file writes numbers and dates, as its unambiguous values show: 5,25 settles what 1.234
 * means, and 22/01/2026 settles 01/02/2026. A file that shows both ways settles nothing.
 */
public final class FormatHints implements Serializable {

    private static final long serialVersionUID = 1L;

    private final boolean commaIsLikely;
    private boolean point;
    private boolean comma;
    private boolean dayFirst;
    private boolean monthFirst;

    /** A semicolon between fields makes a decimal comma likely, so that 1.234 is then ambiguous. */
    public FormatHints(boolean commaIsLikely) {
        this.commaIsLikely = commaIsLikely;
    }

    public void observe(Type type, String text) {
        if (type.isNumber()) {
            char mark = NumberParser.evidentMark(text.strip());
            point |= mark == '.';
            comma |= mark == ',';
        } else if (type.isTime()) {
            int order = WrittenTimes.evidentOrder(text.strip());
            dayFirst |= order > 0;
            monthFirst |= order < 0;
        }
    }

    /** Adds what another file shows. */
    public void add(FormatHints other) {
        point |= other.point;
        comma |= other.comma;
        dayFirst |= other.dayFirst;
        monthFirst |= other.monthFirst;
    }

    /** Takes the word of all an input's files on what this one leaves open. */
    public void fallBackOn(FormatHints all) {
        if (!point && !comma) {
            point = all.point;
            comma = all.comma;
        }
        if (!dayFirst && !monthFirst) {
            dayFirst = all.dayFirst;
            monthFirst = all.monthFirst;
        }
    }

    boolean showsPoint() {
        return point && !comma;
    }

    boolean showsComma() {
        return comma && !point;
    }

    /** Whether nothing speaks against the usual decimal point. */
    boolean allowsPoint() {
        return !comma && (point || !commaIsLikely);
    }

    /** 1 for the day first, -1 for the month first, 0 if that is not known. */
    int dateOrder() {
        return Boolean.compare(dayFirst, monthFirst);
    }
}
