package dev.weir.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.format.ByteWindow;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** What the records at the start of a JSON file hold. */
public final class JsonPaths {

    private JsonPaths() {}

    /** The paths of values that are in no array. */
    public static Set<String> of(ByteWindow window) throws IOException {
        Set<String> paths = new LinkedHashSet<>();
        ByteWindow head = window.head();
        for (JsonSplitter records = new JsonSplitter(head, JsonSplitter.hasLines(window));
                records.split();
                records.consume()) {
            try (JsonParser parser =
                    JsonDecoder.JSON.createParser(head.bytes(), head.start(), records.length())) {
                Deque<String> path = new ArrayDeque<>();
                for (JsonToken token = parser.nextToken();
                        token != null;
                        token = parser.nextToken()) {
                    if (token == JsonToken.START_ARRAY) {
                        parser.skipChildren();
                    } else if (token == JsonToken.START_OBJECT) {
                        path.addLast(
                                path.isEmpty() ? "" : path.getLast() + parser.currentName() + ".");
                    } else if (token == JsonToken.END_OBJECT) {
                        path.removeLast();
                    } else if (token.isScalarValue()
                            && token != JsonToken.VALUE_NULL
                            && !path.isEmpty()) {
                        paths.add(path.getLast() + parser.currentName());
                    }
                }
            } catch (JsonProcessingException e) {
                // A broken record has shown the paths before its fault.
            }
        }
        return paths;
    }
}
