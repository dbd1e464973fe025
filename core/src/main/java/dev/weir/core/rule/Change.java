package dev.weir.core.rule;

import dev.weir.core.row.Column;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import org.jspecify.annotations.Nullable;

/** The last two columns of a result that can be revised: {@code change} and {@code revision}. */
public final class Change {

    public static final String INSERT = "insert";
    public static final String UPDATE = "update";
    public static final String DELETE = "delete";

    public static final Schema COLUMNS =
            Schema.of(new Column("change", Type.STRING), new Column("revision", Type.BIGINT));

    private Change() {}

    /** Makes a row an insert if it is revision 1, and an update otherwise. */
    public static @Nullable Object[] upsert(@Nullable Object[] row, long revision) {
        return mark(row, revision == 1 ? INSERT : UPDATE, revision);
    }

    public static @Nullable Object[] delete(@Nullable Object[] row, long revision) {
        return mark(row, DELETE, revision);
    }

    private static @Nullable Object[] mark(@Nullable Object[] row, String change, long revision) {
        row[row.length - 2] = change;
        row[row.length - 1] = revision;
        return row;
    }
}
