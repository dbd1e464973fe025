package dev.weir.format;

import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.ValueParser;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A declared column of an input.
 *
 * @param from the header, the path in JSON, or the number of the field in a CSV without a header
 */
public record Field(String name, Type type, String from, @Nullable String format)
        implements Serializable {

    public ValueParser parser(ZoneId zone, FormatHints hints) {
        if (type.equals(Type.JSON)) {
            return JsonText::parse;
        }
        try {
            return ValueParser.of(type, format, zone, hints);
        } catch (BadValue e) {
            throw new IllegalStateException("The job file's check let a bad format through", e);
        }
    }
}
