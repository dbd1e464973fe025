package dev.weir.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.ValueParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of the type JSON: one line, without blanks, and with numbers as they were written. */
public final class JsonText {
    private static final JsonFactory JSON = new JsonFactory();

    private JsonText() {}

    /** Reads a field of a format that has only text. */
    static @Nullable String parse(String text) throws BadValue {
        if (ValueParser.present(text) == null) {
            return null;
        }
        try (JsonParser parser = JSON.createParser(text)) {
            parser.nextToken();
            String value = copy(parser);
            if (parser.nextToken() == null) {
                return value;
            }
        } catch (IOException e) {
            // Reported below.
        }
        throw BadValue.of(
                text, "is not one JSON value; if it is plain text, declare it as a STRING");
    }

    /** The value at a parser's token. The parser is left at its last one. */
    public static String copy(JsonParser parser) throws IOException, BadValue {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            do {
                if (parser.isNaN()) {
                    throw BadValue.of(parser.getText(), "is not a number that JSON can hold");
                } else if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return bytes.toString(UTF_8);
    }

    /** A text as a JSON string. */
    public static String quote(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            out.writeString(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    /** The items of an array, each as its text. */
    public static List<String> items(String array) throws BadValue {
        try (JsonParser parser = JSON.createParser(array)) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                List<String> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(copy(parser));
                }
                if (parser.nextToken() == null) {
                    return items;
                }
            }
        } catch (IOException e) {
            // Reported below.
        }
        throw BadValue.of(array, "is not a JSON array");
    }
}
