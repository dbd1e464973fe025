package dev.weir.connector;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.row.Values;
import dev.weir.core.rule.Change;
import dev.weir.runtime.ledger.Notices;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an output.
 *
 * @param key the columns that identify a row; null if a text after its columns does
 * @param revised whether its last two columns are {@code change} and {@code revision}
 */
public record OutputSchema(Schema schema, int @Nullable [] key, boolean revised)
        implements Serializable {

    /** The name of the key where the rows' own columns have none. */
    public static final String ID = "weir_id";

    public static final OutputSchema LATE = new OutputSchema(Notices.LATE, new int[] {0, 1}, false);
    public static final OutputSchema REJECTED =
            new OutputSchema(Notices.REJECTED, new int[] {0, 1}, false);

    /** Results that are revised under their first columns. */
    public static OutputSchema revised(Schema schema, int keyColumns) {
        return new OutputSchema(schema, IntStream.range(0, keyColumns).toArray(), true);
    }

    /** Results that are sent once, and are identified by the positions of their rows. */
    public static OutputSchema appended(Schema schema) {
        return new OutputSchema(schema, null, false);
    }

    public Schema keySchema() {
        return key == null || key.length == 0
                ? Schema.of().plus(ID, Type.STRING)
                : schema.select(key);
    }

    public @Nullable Object[] keyOf(@Nullable Object[] row) {
        if (key == null) {
            return new @Nullable Object[] {row[schema.size()]};
        }
        return key.length == 0 ? new Object[] {"all"} : Values.select(row, key);
    }

    public boolean isDelete(@Nullable Object[] row) {
        return revised && Change.DELETE.equals(row[schema.size() - 2]);
    }
}
