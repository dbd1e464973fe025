package dev.weir.format;

import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.row.Values;
import dev.weir.core.table.LogEntry;
import dev.weir.core.text.BadValue;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a record does to a table: by Debezium's envelope, by the mark on its flattened
 * deletes, or by Weir's own {@code change}.
 */
final class TableRecords {

    /**
     * A record's effect.
     *
     * @param row of a delete, only its key and time
     * @param committed when its database committed it; {@link Time#NONE} if that is not known
     */
    record Effect(LogEntry entry, @Nullable Object[] row, long committed) {}

    private static final int ABSENT = -1;
    private static final Pattern IN_AFTER = Pattern.compile("(payload\\.)?after\\.(.+)");

    private final Layout layout;
    private final int[] key;
    private final Slots slots;

    /** The slots of each key column: in Debezium's {@code before}, and in the record's key. */
    private final int[] before;

    private final int[] inKey;
    private final int bareKey;
    private final boolean enveloped;
    private final int op;
    private final int order;
    private final int committed;
    private final int deleted;
    private final int revision;

    TableRecords(Layout layout, int[] key, Slots slots) {
        this.layout = layout;
        this.key = key;
        this.slots = slots;
        Field first = layout.fields().get(key[0]);
        // A lookup that reaches into the envelope by its own paths.
        Matcher spelt =
                IN_AFTER.matcher(layout.envelope() == Envelope.DEBEZIUM ? "" : first.from());
        this.enveloped = layout.envelope() == Envelope.DEBEZIUM || spelt.matches();
        String outer = spelt.matches() && spelt.group(1) != null ? spelt.group(1) : "";
        this.before = new int[key.length];
        this.inKey = new int[key.length];
        for (int i = 0; i < key.length; i++) {
            Field field = layout.fields().get(key[i]);
            boolean direct = field.source() == Field.Source.RECORD && field.paths().size() == 1;
            String path =
                    spelt.matches()
                            ? IN_AFTER.matcher(field.from()).replaceFirst("$2")
                            : field.from();
            before[i] =
                    direct && enveloped
                            ? slots.inValue(field.at(outer + "before." + path, field.source()))
                            : ABSENT;
            inKey[i] = direct ? slots.inKey(field.at(outer + path, field.source())) : ABSENT;
        }
        this.bareKey =
                key.length == 1 && inKey[0] != ABSENT
                        ? slots.inKey(first.at(Field.WHOLE, Field.Source.BARE))
                        : ABSENT;
        this.op = optional(enveloped ? outer + "op" : "change");
        this.order = optional(enveloped ? outer + "source.lsn" : "__lsn");
        this.committed = optional(enveloped ? outer + "source.ts_ms" : "__source_ts_ms");
        this.deleted = enveloped ? ABSENT : optional("__deleted");
        this.revision = enveloped ? ABSENT : optional("revision");
    }

    /** A lookup that takes such a mark as a column sees to it itself. */
    private int optional(String path) {
        boolean own = layout.primaryKey() == null && !enveloped && layout.declares(path);
        return own ? ABSENT : slots.inValue(Field.optional(path));
    }

    private static @Nullable Object at(@Nullable Object @Nullable [] values, int slot) {
        return values == null || slot == ABSENT ? null : values[slot];
    }

    private static long number(@Nullable Object text, long otherwise) {
        try {
            return text == null ? otherwise : Long.parseLong(text.toString());
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    /** Null for a record that does nothing. */
    @Nullable Effect of(Slots.Decoded record) throws BadValue {
        LogEntry.Op kind = kindOf(record.values());
        long time = number(at(record.values(), committed), Time.NONE);
        long place = number(at(record.values(), order), Math.max(0, time));
        if (kind == null) {
            return null;
        }
        @Nullable Object[] row =
                kind == LogEntry.Op.PUT ? slots.row(record) : new Object[layout.fields().size()];
        if (kind == LogEntry.Op.TRUNCATE) {
            return new Effect(new LogEntry(kind, place, null), row, time);
        }
        fillKey(row, kind, record);
        Key own = new Key(Values.select(row, key));
        if (kind == LogEntry.Op.DELETE) {
            boolean keyless =
                    record.values() == null && own.hasNull() && record.carrier().key() == null;
            if (layout.hasTime()) {
                row[layout.time()] = slots.column(layout.time(), record);
            }
            return keyless
                    ? null
                    : new Effect(
                            new LogEntry(
                                    kind,
                                    place,
                                    record.values() == null
                                            ? null
                                            : keyIn(record.carrier().keyIn("__debezium.newkey"))),
                            row,
                            time);
        }
        // One of Weir's own groups can have null in its key.
        if (own.hasNull() && layout.primaryKey() != null && at(record.values(), revision) == null) {
            throw new BadValue(
                    "the record has no value for its primary-key, "
                            + String.join(", ", layout.schema().select(key).names()));
        }
        Key old =
                new Key(
                        Arrays.stream(before)
                                .mapToObj(slot -> at(record.values(), slot))
                                .toArray());
        boolean moved = record.carrier().header("__debezium.oldkey") != null;
        boolean rekeyed =
                layout.envelope() == Envelope.DEBEZIUM && !old.hasNull() && !old.equals(own);
        return new Effect(
                new LogEntry(moved ? LogEntry.Op.PUT_MOVED : kind, place, rekeyed ? old : null),
                row,
                time);
    }

    private LogEntry.@Nullable Op kindOf(@Nullable Object @Nullable [] values) throws BadValue {
        if (values == null) {
            return LogEntry.Op.DELETE;
        }
        String word = String.valueOf(at(values, op));
        if (!enveloped) {
            boolean deletes =
                    "true".equals(at(values, deleted))
                            || (word.equals("delete") && at(values, revision) != null);
            return deletes ? LogEntry.Op.DELETE : LogEntry.Op.PUT;
        }
        boolean stated = layout.envelope() == Envelope.DEBEZIUM;
        if (word.equals("t") && !stated) {
            throw new BadValue(
                    "it is a truncate, which needs envelope: debezium and a primary-key");
        } else if (stated && !word.matches("[crudtm]")) {
            throw new BadValue(
                    "it is no Debezium envelope, since it has no op; for flattened records, leave envelope out and keep primary-key");
        }
        return switch (word) {
            case "d" -> LogEntry.Op.DELETE;
            case "t" -> LogEntry.Op.TRUNCATE;
            case "m" -> null;
            default -> LogEntry.Op.PUT;
        };
    }

    /** A key column comes from the record's key where its value lacks it. */
    private void fillKey(@Nullable Object[] row, LogEntry.Op kind, Slots.Decoded record)
            throws BadValue {
        for (int i = 0; i < key.length; i++) {
            Object value = slots.column(key[i], record);
            if (value == null && kind == LogEntry.Op.DELETE) {
                value = at(record.values(), before[i]);
            }
            row[key[i]] =
                    value != null || inKey[i] == ABSENT ? value : ofKey(record.carrier().key(), i);
        }
    }

    private @Nullable Object ofKey(@Nullable Object @Nullable [] values, int column) {
        return at(values, inKey[column]) != null ? at(values, inKey[column]) : at(values, bareKey);
    }

    private @Nullable Key keyIn(@Nullable Object @Nullable [] values) {
        return values == null
                ? null
                : new Key(IntStream.range(0, key.length).mapToObj(i -> ofKey(values, i)).toArray());
    }
}
