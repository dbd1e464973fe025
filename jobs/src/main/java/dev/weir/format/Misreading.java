package dev.weir.format;

import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices changes to a table in an input that is not read as one. It decodes a sample of the
 * records a second time.
 */
public final class Misreading {

    private static final List<String> PATHS =
            List.of(
                    "op",
                    "payload.op",
                    "payload.source",
                    "after",
                    "before",
                    "schema.type",
                    "payload",
                    "change",
                    "revision",
                    "__deleted");
    private static final int FIRST_RECORDS = 64;
    private static final int THEN_EVERY = 1024;

    private final Slots slots;
    private final Layout layout;
    private final boolean table;
    private final Decoder decoder;
    private long records;

    /** Whether records have shown marks that may say "delete" in any later one. */
    private boolean marked;

    private boolean warned;

    Misreading(Slots slots, Encoding encoding) {
        this.slots = slots;
        this.layout = slots.declared();
        this.table = slots.table() != null;
        this.decoder =
                encoding.decoder(
                        new Selection(
                                layout.of(PATHS.stream().map(Field::optional).toList()),
                                new FormatHints(false)));
        this.warned = layout.envelope() == Envelope.DEBEZIUM;
    }

    /** The warning for a row of Weir's own output with this {@code change}, or null. */
    public static @Nullable String ofChange(Slots slots, @Nullable Object change) {
        return slots.table() == null
                        && !slots.declared().declares("change")
                        && ("update".equals(change) || "delete".equals(change))
                ? "its records are the updates and deletes of one of Weir's tables, and each counts as a new event; give it a primary-key, or declare the column change"
                : null;
    }

    /** A warning, once at most. */
    @Nullable String check(byte[] bytes, int start, int end, byte @Nullable [] schemaHeader) {
        if (warned || (++records > FIRST_RECORDS && records % THEN_EVERY != 0 && !marked)) {
            return null;
        }
        try {
            @Nullable Object[] values =
                    (schemaHeader == null ? decoder : decoder.withSchemaHeader(schemaHeader))
                            .decode(bytes, start, end);
            String warning = values == null ? null : judge(path -> values[PATHS.indexOf(path)]);
            warned = warning != null;
            return warning;
        } catch (BadValue e) {
            return null;
        }
    }

    private @Nullable String judge(Function<String, @Nullable Object> value) {
        boolean bare =
                String.valueOf(value.apply("op")).matches("[crud]")
                        && Stream.of("after", "before").anyMatch(path -> value.apply(path) != null);
        boolean wrapped =
                value.apply("payload.op") != null && value.apply("payload.source") != null;
        if ((bare || wrapped) && !layout.declares("op") && !layout.declares("payload.op")) {
            return "its records are Debezium's changes to a table; set envelope: debezium and primary-key to follow its updates and deletes, or declare the column op to read them as they are";
        }
        if ("struct".equals(value.apply("schema.type"))
                && value.apply("payload") != null
                && layout.fields().stream()
                        .noneMatch(field -> field.from().startsWith("payload"))) {
            return "its records are Kafka Connect's {schema, payload}; set envelope: connect";
        }
        boolean flattened =
                value.apply("__deleted") != null && !table && !layout.declares("__deleted");
        boolean revised =
                value.apply("revision") != null
                        && value.apply("change") != null
                        && !table
                        && !layout.declares("change");
        marked = revised;
        if (flattened) {
            return "its records are Debezium's flattened changes to a table, and each counts as a new event; give it a primary-key, or declare the column __deleted";
        }
        return revised ? ofChange(slots, value.apply("change")) : null;
    }
}
