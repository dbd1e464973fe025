package dev.weir.core.row;

/** What a row does to its stream. The order is a stored format. */
public enum Change {
    /** Adds a row that never changes: an event, or a window's only result. */
    APPEND("insert"),
    INSERT("insert"),
    UPDATE("update"),
    /** Ends a key, whose revisions then start again. */
    DELETE("delete"),
    /**
     * Stands in for a revision that a row step has filtered or rejected, and so has counted. Only
     * its key columns are sure to have values. It never reaches an output.
     */
    WITHDRAW("delete");

    /** What an output adds to each row of a table. */
    public static final Schema COLUMNS =
            Schema.of(new Column("change", Type.STRING), new Column("revision", Type.BIGINT));

    private final String label;

    Change(String label) {
        this.label = label;
    }

    /** An insert for revision 1, and an update for any other. */
    public static Change upsert(long revision) {
        return revision == 1 ? INSERT : UPDATE;
    }

    /** The value of the column {@code change}. */
    public String label() {
        return label;
    }

    /** Whether no row stands under the key afterwards. */
    public boolean removes() {
        return this == DELETE || this == WITHDRAW;
    }
}
