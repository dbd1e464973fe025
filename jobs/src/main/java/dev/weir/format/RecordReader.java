package dev.weir.format;

import dev.weir.core.row.Event;
import dev.weir.core.text.FormatHints;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a file's records in order. Between records, its window can be checkpointed and resumed. */
public interface RecordReader {

    /** The next row or rejection, or null at the end. */
    @Nullable Event next() throws IOException;

    /**
     * How many records it has given of the batch at the start of its window. After a resume, as
     * many are to be skipped.
     */
    default int givenOfBatch() {
        return 0;
    }

    /** What the file's start shows, and the reader goes by. */
    FormatHints hints();
}
