package dev.weir.runtime.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.text.Encodings;
import dev.weir.wire.Codec;
import java.util.Base64;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * The rows that operators send to the ledger. Each has the columns of its output, and then its
 * kind; outputs ignore what follows their columns.
 */
public final class Notices {

    public static final OutputTag<@Nullable Object[]> TAG =
            new OutputTag<>("notices", Codec.ROW.info());

    public static final Schema LATE =
            Schema.of()
                    .plus("input", Type.STRING)
                    .plus("position", Type.STRING)
                    .plus("reason", Type.STRING)
                    .plus("watermark", Type.TIMESTAMP)
                    .plus("row", Type.JSON);

    /**
     * {@code raw_base64} has the exact bytes when they are not UTF-8 text, and is otherwise null.
     */
    public static final Schema REJECTED =
            Schema.of()
                    .plus("input", Type.STRING)
                    .plus("position", Type.STRING)
                    .plus("reason", Type.STRING)
                    .plus("raw", Type.STRING)
                    .plus("raw_base64", Type.STRING);

    private static final int SHORTENED_LENGTH = 40_000;

    enum Kind {
        COUNT,
        LATE,
        REJECTED
    }

    private Notices() {}

    static @Nullable Object[] count(String name, long amount) {
        return new Object[] {name, amount, Kind.COUNT.name()};
    }

    static @Nullable Object[] late(
            String input, String position, String reason, @Nullable Long watermark, String row) {
        return new @Nullable Object[] {input, position, reason, watermark, row, Kind.LATE.name()};
    }

    static @Nullable Object[] rejected(String input, String position, String reason, byte[] raw) {
        String text = Encodings.strictly(UTF_8, raw, 0, raw.length);
        String exact =
                text == null || text.indexOf(0) >= 0
                        ? Base64.getEncoder().encodeToString(raw)
                        : null;
        return new @Nullable Object[] {
            input,
            position,
            reason,
            text == null ? new String(raw, UTF_8) : text,
            exact,
            Kind.REJECTED.name()
        };
    }

    /**
     * A late or rejected row for an output that cannot take its size. Its position leads to the
     * rest.
     */
    public static @Nullable Object[] shortened(@Nullable Object[] notice, Schema columns) {
        @Nullable Object[] cut = notice.clone();
        for (int i = 0; i < columns.size(); i++) {
            if (cut[i] instanceof String text && text.length() > SHORTENED_LENGTH) {
                cut[i] =
                        columns.type(i).equals(Type.JSON)
                                ? null
                                : text.substring(0, SHORTENED_LENGTH);
            }
        }
        cut[columns.indexOf("reason")] += " (too large for this output, so its content is cut)";
        return cut;
    }

    static Kind kind(@Nullable Object[] notice) {
        return Kind.valueOf(text(notice, notice.length - 1));
    }

    static String text(@Nullable Object[] notice, int column) {
        return (String) requireNonNull(notice[column]);
    }
}
