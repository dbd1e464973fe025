package dev.weir.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Encodings;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.NumberParser;
import dev.weir.core.text.ValueParser;
import dev.weir.format.EventMaker;
import dev.weir.format.Field;
import dev.weir.format.JsonText;
import dev.weir.format.Layout;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes one JSON object into the declared columns, with Jackson's streaming parser. */
public final class JsonDecoder {

    public static final int MAX_DEPTH = 200;

    static final JsonFactory JSON =
            JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                    .disable(JsonFactory.Feature.CHARSET_DETECTION)
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .build();

    /** A place in the record that leads to declared columns. */
    private static final class Branch {
        final Map<String, Branch> children = new HashMap<>();
        int[] columns = {};
    }

    private final Layout layout;
    private final Branch root = new Branch();
    private final ValueParser[] textParsers;

    /** For JSON's own numbers, whose point is a decimal point whatever the file's strings do. */
    private final ValueParser[] numberParsers;

    private final FlatJson flat;
    private @Nullable FormatHints learning;

    public JsonDecoder(Layout layout, FormatHints hints) {
        this.layout = layout;
        this.textParsers = layout.parsers(hints);
        this.numberParsers = textParsers.clone();
        for (int column = 0; column < textParsers.length; column++) {
            Field field = layout.fields().get(column);
            if (field.type().isNumber()) {
                numberParsers[column] =
                        new Field(
                                        field.name(),
                                        field.type(),
                                        field.from(),
                                        NumberParser.DECIMAL_POINT)
                                .parser(layout.zone(), hints);
            }
            if (field.type().equals(Type.JSON)) {
                textParsers[column] = JsonText::quote;
            }
            // A name with dots may be a path, or a field that is named just so.
            route(column, List.of(field.from()));
            List<String> path =
                    List.of(field.from().replaceAll("\\[(\\d+)]", ".$1").split("\\.", -1));
            if (path.size() > 1) {
                route(column, path);
            }
        }
        Map<String, int[]> topLevel = new HashMap<>();
        root.children.forEach((name, branch) -> topLevel.put(name, branch.columns));
        this.flat = new FlatJson(topLevel, textParsers, numberParsers);
    }

    private void route(int column, List<String> path) {
        Branch branch = root;
        for (String name : path) {
            branch = branch.children.computeIfAbsent(name, unused -> new Branch());
        }
        branch.columns =
                IntStream.concat(Arrays.stream(branch.columns), IntStream.of(column)).toArray();
    }

    /** Shows a record's strings to {@code hints} instead of parsing them. */
    void observe(byte[] bytes, int start, int end, FormatHints hints) {
        learning = hints;
        try {
            decodeAny(bytes, start, end);
        } catch (BadValue e) {
            // A broken record shows nothing; it is rejected when it is read.
        } finally {
            learning = null;
        }
    }

    public @Nullable Object[] decode(byte[] bytes, int start, int end) throws BadValue {
        @Nullable Object[] values = flat.decode(bytes, start, end);
        return values != null ? values : decodeAny(bytes, start, end);
    }

    public @Nullable Object[] decodeAny(byte[] bytes, int start, int end) throws BadValue {
        if (end - start > EventMaker.MAX_RECORD_BYTES) {
            throw new BadValue(EventMaker.TOO_LARGE);
        }
        @Nullable Object[] values = new Object[textParsers.length];
        try (JsonParser parser = JSON.createParser(bytes, start, end - start)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new BadValue("the record is not a JSON object");
            }
            readObject(parser, root, values);
            if (parser.nextToken() != null) {
                throw new BadValue(
                        "there is more after the JSON object; put each record on its own line");
            }
            return values;
        } catch (StreamConstraintsException e) {
            throw new BadValue(
                    "the JSON is past a limit: "
                            + e.getOriginalMessage().replaceFirst(", from `.*", ")"));
        } catch (JsonProcessingException e) {
            throw new BadValue(
                    "not valid JSON: "
                            + e.getOriginalMessage()
                                    .replaceFirst("(?s)(:| \\(start marker| \\(for ).*", ""));
        } catch (IOException e) {
            throw new BadValue("not valid JSON: " + e.getMessage());
        }
    }

    private void readObject(JsonParser parser, Branch branch, @Nullable Object[] values)
            throws IOException, BadValue {
        String name;
        while ((name = parser.nextFieldName()) != null) {
            parser.nextToken();
            readValue(parser, branch.children.get(name), values);
        }
    }

    private void readValue(JsonParser parser, @Nullable Branch branch, @Nullable Object[] values)
            throws IOException, BadValue {
        JsonToken token = parser.currentToken();
        if (branch == null) {
            parser.skipChildren();
        } else if (token.isScalarValue()) {
            for (int column : branch.columns) {
                values[column] = token == JsonToken.VALUE_NULL ? null : scalar(parser, column);
            }
        } else if (branch.columns.length > 0) {
            readWhole(parser, branch, values);
        } else {
            readInside(parser, branch, values);
        }
    }

    /** An object or array that a column takes as it is. Other columns may lie inside it. */
    private void readWhole(JsonParser parser, Branch branch, @Nullable Object[] values)
            throws IOException, BadValue {
        for (int column : branch.columns) {
            if (!layout.fields().get(column).type().equals(Type.JSON)) {
                throw layout.inColumn(
                        column,
                        new BadValue(
                                "it is a JSON object or array; declare it as JSON, or name a value inside it, as in from: "
                                        + layout.fields().get(column).from()
                                        + (parser.isExpectedStartObjectToken() ? ".id" : "[0]")));
            }
        }
        String whole = JsonText.copy(parser);
        Arrays.stream(branch.columns).forEach(column -> values[column] = whole);
        if (!branch.children.isEmpty()) {
            try (JsonParser again = JSON.createParser(whole)) {
                again.nextToken();
                readInside(again, branch, values);
            }
        }
    }

    private void readInside(JsonParser parser, Branch branch, @Nullable Object[] values)
            throws IOException, BadValue {
        if (parser.isExpectedStartObjectToken()) {
            readObject(parser, branch, values);
        } else {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                readValue(parser, branch.children.get(Integer.toString(index)), values);
            }
        }
    }

    private @Nullable Object scalar(JsonParser parser, int column) throws IOException, BadValue {
        boolean isText = parser.currentToken() == JsonToken.VALUE_STRING;
        if (learning != null) {
            Field field = layout.fields().get(column);
            if (isText && field.format() == null) {
                learning.observe(field.type(), parser.getText());
            }
            return null;
        }
        try {
            return (isText ? textParsers : numberParsers)[column].parse(parser.getText());
        } catch (BadValue e) {
            throw layout.inColumn(column, e);
        }
    }

    /** Decodes a Kafka key: a JSON object, or the bare or quoted value of a single key column. */
    public @Nullable Object[] decodeKey(byte[] key, int[] columns) throws BadValue {
        String text = Encodings.strictly(UTF_8, key, 0, key.length);
        if (text == null || text.indexOf(0) >= 0) {
            throw new BadValue("the record's key is not text; write keys as JSON or as plain text");
        }
        if (text.stripLeading().startsWith("{") || columns.length != 1) {
            return decode(key, 0, key.length);
        }
        @Nullable Object[] values = new Object[textParsers.length];
        try (JsonParser parser = JSON.createParser(key)) {
            boolean quoted = text.startsWith("\"") && parser.nextToken() == JsonToken.VALUE_STRING;
            values[columns[0]] = textParsers[columns[0]].parse(quoted ? parser.getText() : text);
            return values;
        } catch (IOException e) {
            throw new BadValue("the record's key is not valid JSON");
        }
    }
}
