package dev.weir.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.text.BadValue;
import dev.weir.core.text.ValueParser;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the commonest record: one object of plain ASCII strings, plain numbers and
 * literals. It expects each field where the previous record had it, so a name costs one comparison.
 * Anything else, and every error, is left to Jackson.
 */
final class FlatJson {

    private static final int MAX_FIELDS = 256;
    private static final int MAX_TEXT = 256;
    private static final int[] UNUSED = {};
    private static final List<byte[]> LITERALS =
            Stream.of("null", "true", "false").map(word -> word.getBytes(UTF_8)).toList();

    private final Map<String, int[]> columnsByName;
    private final ValueParser[] textParsers;
    private final ValueParser[] numberParsers;
    private final char[] text = new char[MAX_TEXT];

    /**
     * By position in the previous record: the name in its quotes, and the columns that it fills.
     */
    private final byte[][] names = new byte[MAX_FIELDS][];

    private final int[][] columns = new int[MAX_FIELDS][];

    FlatJson(
            Map<String, int[]> columnsByName,
            ValueParser[] textParsers,
            ValueParser[] numberParsers) {
        this.columnsByName = columnsByName;
        this.textParsers = textParsers;
        this.numberParsers = numberParsers;
    }

    /** Null if the record is not of this kind. */
    @Nullable Object @Nullable [] decode(byte[] bytes, int start, int end) {
        // The closing brace ends every scan below but a string's, so they need no bounds checks.
        int last = end - 1;
        if (last <= start || bytes[start] != '{' || bytes[last] != '}') {
            return null;
        }
        @Nullable Object[] values = new Object[textParsers.length];
        int at = start;
        for (int field = 0; field < MAX_FIELDS; field++) {
            at = name(field, bytes, skipSpaces(bytes, at + 1), last);
            if (at < 0 || bytes[at] != ':') {
                return null;
            }
            at = value(columns[field], bytes, skipSpaces(bytes, at + 1), last, values);
            if (at < 0) {
                return null;
            }
            at = skipSpaces(bytes, at);
            if (bytes[at] != ',') {
                return at == last ? values : null;
            }
        }
        return null;
    }

    private static int skipSpaces(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    /** The index after the name, or -1. */
    private int name(int field, byte[] bytes, int at, int last) {
        byte[] expected = names[field];
        if (expected != null && matches(expected, bytes, at, last)) {
            return at + expected.length;
        }
        int length = bytes[at] == '"' ? string(bytes, at + 1, last) : -1;
        if (length < 0) {
            return -1;
        }
        names[field] = Arrays.copyOfRange(bytes, at, at + length + 2);
        columns[field] = columnsByName.getOrDefault(new String(text, 0, length), UNUSED);
        return at + length + 2;
    }

    private static boolean matches(byte[] expected, byte[] bytes, int at, int last) {
        if (expected.length > last - at) {
            return false;
        }
        for (int i = 0; i < expected.length; i++) {
            if (expected[i] != bytes[at + i]) {
                return false;
            }
        }
        return true;
    }

    /** The index after the value, or -1. */
    private int value(int[] targets, byte[] bytes, int at, int last, @Nullable Object[] values) {
        boolean quoted = bytes[at] == '"';
        int length =
                quoted
                        ? string(bytes, at + 1, last)
                        : bytes[at] > '9' ? literal(bytes, at, last) : number(bytes, at);
        if (length < 0) {
            return -1;
        }
        try {
            for (int column : targets) {
                values[column] =
                        bytes[at] == 'n'
                                ? null
                                : (quoted ? textParsers : numberParsers)
                                        [column].parse(text, 0, length);
            }
        } catch (BadValue e) {
            return -1;
        }
        return at + length + (quoted ? 2 : 0);
    }

    /** This and the next two copy a value's text, and give its length or -1. */
    private int string(byte[] bytes, int from, int last) {
        int limit = Math.min(MAX_TEXT, last - from);
        for (int i = 0; i < limit; i++) {
            byte next = bytes[from + i];
            if (next == '"') {
                return i;
            }
            if (next < ' ' || next == '\\') {
                return -1;
            }
            text[i] = (char) next;
        }
        return -1;
    }

    private int literal(byte[] bytes, int at, int last) {
        for (byte[] word : LITERALS) {
            if (matches(word, bytes, at, last)) {
                for (int i = 0; i < word.length; i++) {
                    text[i] = (char) word[i];
                }
                return word.length;
            }
        }
        return -1;
    }

    private int number(byte[] bytes, int at) {
        int first = bytes[at] == '-' ? 1 : 0;
        text[0] = '-';
        int length = digits(bytes, at, first);
        if (length == first || (text[first] == '0' && length > first + 1)) {
            return -1;
        }
        if (bytes[at + length] != '.' || length == MAX_TEXT) {
            return length;
        }
        text[length] = '.';
        int whole = digits(bytes, at, length + 1);
        return whole == length + 1 ? -1 : whole;
    }

    private int digits(byte[] bytes, int at, int from) {
        int i = from;
        for (byte next; i < MAX_TEXT && (next = bytes[at + i]) >= '0' && next <= '9'; i++) {
            text[i] = (char) next;
        }
        return i;
    }
}
