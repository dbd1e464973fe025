package dev.weir.core.window;

import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.BadSetting;
import dev.weir.core.text.BadValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A window's settings, checked in one place for job files and SQL.
 *
 * @param length the size, or a session's gap
 * @param grid null for sessions
 * @param emitEvery how often early results leave; 0 for never
 */
public record WindowSpec(
        Kind kind, long length, @Nullable WindowGrid grid, long lateness, long emitEvery) {

    /** The kinds of window. */
    public enum Kind {
        TUMBLING,
        SLIDING,
        CUMULATING,
        SESSION;

        public static List<String> labels() {
            return Arrays.stream(values()).map(Kind::label).toList();
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** The names of the durations that it needs. */
        public List<String> lengths() {
            return switch (this) {
                case TUMBLING -> List.of("size");
                case SLIDING -> List.of("size", "slide");
                case CUMULATING -> List.of("size", "step");
                case SESSION -> List.of("gap");
            };
        }
    }

    /**
     * Checks the lengths against each other.
     *
     * @param lengths positive, in the order of {@link Kind#lengths}
     * @param clock what the grid follows
     */
    public static WindowSpec of(Kind kind, List<Long> lengths, long lateness, GridClock clock)
            throws BadSetting {
        long length = lengths.get(0);
        try {
            WindowGrid grid =
                    switch (kind) {
                        case TUMBLING -> WindowGrid.tumbling(length);
                        case SLIDING -> WindowGrid.sliding(length, lengths.get(1));
                        case CUMULATING -> WindowGrid.cumulating(length, lengths.get(1));
                        case SESSION -> null;
                    };
            return new WindowSpec(kind, length, grid == null ? null : grid.on(clock), lateness, 0);
        } catch (BadValue e) {
            throw new BadSetting(kind.lengths().get(1), e.reason());
        }
    }

    /** A {@link WindowRule} or a {@link SessionRule}. */
    public Rule<?> rule(int[] key, Aggregates aggregates, boolean onePartition) {
        return grid == null
                ? new SessionRule(key, length, lateness, aggregates, onePartition)
                : new WindowRule(key, grid, lateness, emitEvery, aggregates);
    }

    public WindowSpec withEarlyResults(long every) {
        return new WindowSpec(kind, length, grid, lateness, every);
    }
}
