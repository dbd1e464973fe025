package dev.weir.format;

import dev.weir.core.row.Event;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a file's records in order. Between records, its window can be checkpointed and resumed. */
public interface RecordReader {

    /** The next row or rejection, or null at the end. */
    @Nullable Event next() throws IOException;
}
