package dev.weir.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.text.BadValue;
import dev.weir.core.text.Phrase;
import dev.weir.core.text.ValueParser;
import dev.weir.format.Converter;
import dev.weir.format.EventMaker;
import dev.weir.format.Selection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the commonest record: one object of plain ASCII strings, plain numbers and
 * literals. It expects each field where the previous record had it, so all that stands between two
 * values costs one comparison. Anything else, and every error, is left to Jackson.
 */
final class FlatJson {

    private static final int MAX_FIELDS = 256;
    private static final int MAX_TOKEN = 256;
    private static final int[] UNUSED = {};
    private static final long ONES = 0x0101010101010101L;
    private static final List<Phrase> LITERALS =
            Stream.of("null", "true", "false")
                    .map(word -> new Phrase(word.getBytes(UTF_8), 0, word.length()))
                    .toList();

    /**
     * What leads up to a value, such as {@code , "amount":}, and the columns that the value fills.
     */
    private record Lead(Phrase text, int[] columns) {}

    private final Map<String, Selection.Branch> branches;
    private final ValueParser[] textParsers;
    private final ValueParser[] numberParsers;

    /** By position in the previous record. */
    private final @Nullable Lead[] leads = new Lead[MAX_FIELDS];

    FlatJson(Selection wanted) {
        List<Converter> converters =
                IntStream.range(0, wanted.layout().fields().size())
                        .mapToObj(wanted::converter)
                        .toList();
        this.branches = wanted.root().children();
        this.textParsers = converters.stream().map(Converter::texts).toArray(ValueParser[]::new);
        this.numberParsers =
                converters.stream().map(Converter::numbers).toArray(ValueParser[]::new);
    }

    /** Null if the record is not of this kind. */
    @Nullable Object @Nullable [] decode(byte[] bytes, int start, int end) {
        // The closing brace ends every scan below but a string's, so they need no bounds checks.
        int last = end - 1;
        if (last <= start || end - start > EventMaker.MAX_RECORD_BYTES || bytes[last] != '}') {
            return null;
        }
        @Nullable Object[] values = new Object[textParsers.length];
        int at = start;
        for (int field = 0; field < MAX_FIELDS; field++) {
            Lead lead = leads[field];
            if (lead == null || !lead.text.isAt(bytes, at, last)) {
                lead = readLead(field == 0 ? '{' : ',', bytes, at, last);
                if (lead == null) {
                    return null;
                }
                leads[field] = lead;
            }
            at =
                    value(
                            lead.columns,
                            bytes,
                            skipSpaces(bytes, at + lead.text.length()),
                            last,
                            values);
            if (at < 0) {
                return null;
            }
            at = skipSpaces(bytes, at);
            if (at == last) {
                return values;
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

    private @Nullable Lead readLead(char opening, byte[] bytes, int at, int last) {
        int name = skipSpaces(bytes, at + 1) + 1;
        int nameEnd =
                bytes[at] == opening && bytes[name - 1] == '"' ? stringEnd(bytes, name, last) : -1;
        if (nameEnd < 0 || nameEnd - at > MAX_TOKEN || bytes[nameEnd + 1] != ':') {
            return null;
        }
        Selection.Branch branch = branches.get(new String(bytes, name, nameEnd - name, UTF_8));
        if (branch != null && !branch.children().isEmpty()) {
            return null;
        }
        return new Lead(
                new Phrase(bytes, at, nameEnd + 2), branch == null ? UNUSED : branch.columns());
    }

    /** The index after the value, or -1. */
    private int value(int[] columns, byte[] bytes, int at, int last, @Nullable Object[] values) {
        byte first = bytes[at];
        int quotes = first == '"' ? 1 : 0;
        int end =
                quotes == 1
                        ? stringEnd(bytes, at + 1, last)
                        : first > '9' ? literalEnd(bytes, at, last) : numberEnd(bytes, at);
        if (end < 0) {
            return -1;
        }
        ValueParser[] parsers = quotes == 1 ? textParsers : numberParsers;
        try {
            for (int column : columns) {
                values[column] =
                        first == 'n' ? null : parsers[column].parse(bytes, at + quotes, end);
            }
        } catch (BadValue e) {
            return -1;
        }
        return end + quotes;
    }

    /** The index of the closing quote, or -1. */
    private static int stringEnd(byte[] bytes, int from, int last) {
        int at = from;
        for (; at < last && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = Phrase.word(bytes, at);
            // The lowest high bit marks the first quote, backslash, control or non-ASCII byte.
            long special =
                    (word
                                    | (word - ' ' * ONES)
                                    | ((word ^ ('"' * ONES)) - ONES)
                                    | ((word ^ ('\\' * ONES)) - ONES))
                            & (ONES << 7);
            if (special != 0) {
                at += Long.numberOfTrailingZeros(special) / Byte.SIZE;
                break;
            }
        }
        while (at < last && bytes[at] != '"' && bytes[at] >= ' ' && bytes[at] != '\\') {
            at++;
        }
        return at < last && bytes[at] == '"' ? at : -1;
    }

    private static int literalEnd(byte[] bytes, int at, int last) {
        for (Phrase word : LITERALS) {
            if (word.isAt(bytes, at, last)) {
                return at + word.length();
            }
        }
        return -1;
    }

    private static int numberEnd(byte[] bytes, int at) {
        int first = bytes[at] == '-' ? at + 1 : at;
        int point = digitsEnd(bytes, first);
        int end = bytes[point] == '.' ? digitsEnd(bytes, point + 1) : point;
        boolean zeroInFront = bytes[first] == '0' && point > first + 1;
        return point == first || end == point + 1 || zeroInFront || end - at > MAX_TOKEN ? -1 : end;
    }

    private static int digitsEnd(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }
}
