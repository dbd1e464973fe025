package dev.weir.format;

import java.io.Flushable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes rows to a stream, a line each. */
public interface RowWriter extends Flushable {

    void write(@Nullable Object[] row) throws IOException;
}
