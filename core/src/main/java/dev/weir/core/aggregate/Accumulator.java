package dev.weir.core.aggregate;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Event;
import org.jspecify.annotations.Nullable;

/** The state of one aggregate. Its result does not depend on the order of adds and merges. */
public interface Accumulator {

    /** Adds a value of {@code row}. Nulls never get here. */
    void add(Object value, Event row);

    /** Adds what another accumulator of the same aggregate holds, and leaves that one unchanged. */
    void merge(Accumulator other);

    @Nullable Object result();

    /** Whether it has passed its limit. Its result is then null, never a wrong value. */
    default boolean overflowed() {
        return false;
    }

    /** Roughly the bytes that it takes on the heap. */
    default long weight() {
        return 48;
    }

    void write(BytesOut out);

    /** Fills a new accumulator with what {@link #write} wrote. */
    void read(BytesIn in);
}
