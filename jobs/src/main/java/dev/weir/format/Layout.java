package dev.weir.format;

import dev.weir.core.row.Column;
import dev.weir.core.row.Schema;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.ValueParser;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;

/**
 * What an input's records hold.
 *
 * @param time the index of the time column, or {@link #NO_TIME}
 * @param maxFuture how far ahead of the clock a row's time may be
 */
public record Layout(List<Field> fields, int time, ZoneId zone, long maxFuture, boolean header)
        implements Serializable {

    public static final int NO_TIME = -1;

    public Schema schema() {
        return new Schema(
                fields.stream().map(field -> new Column(field.name(), field.type())).toList());
    }

    public boolean hasTime() {
        return time != NO_TIME;
    }

    public ValueParser[] parsers(FormatHints hints) {
        return fields.stream().map(field -> field.parser(zone, hints)).toArray(ValueParser[]::new);
    }

    public BadValue inColumn(int column, BadValue cause) {
        return new BadValue(fields.get(column).name() + ": " + cause.reason());
    }
}
