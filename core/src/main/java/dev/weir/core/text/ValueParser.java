package dev.weir.core.text;

import dev.weir.core.row.Type;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the text of one column into its value. Not thread-safe. */
public interface ValueParser {

    /** What stands for null in a column that is not text, in lower case. */
    Set<String> NULLS = Set.of("", "na", "n/a", "#n/a", "null", "nan", "none", "\\n");

    @Nullable Object parse(char[] text, int start, int length) throws BadValue;

    default @Nullable Object parse(String text) throws BadValue {
        return parse(text.toCharArray(), 0, text.length());
    }

    /**
     * A parser for a column.
     *
     * @param format the column's {@code format} setting, if it has one
     * @param habits what other values of the same file have shown
     */
    static ValueParser of(Type type, @Nullable String format, ZoneId zone, Habits habits)
            throws BadValue {
        if (type.isNumber()) {
            return new NumberParser(type, format, habits);
        }
        if (type.isTime()) {
            return new TimeParser(type, format, zone, habits);
        }
        if (format != null) {
            throw new BadValue("a " + type + " has no format; only numbers, dates and times do");
        }
        return type.kind() == Type.Kind.BOOLEAN ? ValueParser::parseBoolean : String::new;
    }

    /** The text without blanks around it, or null if it stands for null. */
    static @Nullable String present(char[] text, int start, int length) {
        String stripped =
                new String(text, start, length)
                        .replace('\u00a0', ' ')
                        .replace('\u202f', ' ')
                        .strip();
        return stripped.length() <= 4 && NULLS.contains(stripped.toLowerCase(Locale.ROOT))
                ? null
                : stripped;
    }

    private static @Nullable Object parseBoolean(char[] text, int start, int length)
            throws BadValue {
        String word = present(text, start, length);
        if (word == null) {
            return null;
        }
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw BadValue.notA(Type.BOOLEAN, word);
        };
    }
}
