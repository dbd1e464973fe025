package dev.weir.connector.file;

import dev.weir.core.text.BadValue;
import dev.weir.format.ByteWindow;
import dev.weir.format.Envelope;
import dev.weir.format.EventMaker;
import dev.weir.format.RecordReader;
import dev.weir.format.csv.CsvReader;
import dev.weir.format.json.JsonReader;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The formats of files. */
public enum Format {
    CSV,
    JSON;

    public static final List<String> LABELS = List.of("csv", "json");

    public static Format of(String label) {
        return label.equals("json") ? JSON : CSV;
    }

    /** By the extension, with or without {@code .gz}. */
    public static @Nullable Format ofFile(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        if (plain.matches(".*\\.(csv|tsv|tab|psv|txt)")) {
            return CSV;
        }
        return plain.matches(".*\\.(json|jsonl|ndjson)") ? JSON : null;
    }

    /** By the first character, for a file whose name says nothing. */
    public static Format ofContent(ByteWindow window) throws IOException {
        int index = 0;
        while (window.at(index) >= 0 && window.at(index) <= ' ') {
            index++;
        }
        return window.at(index) == '{' || window.at(index) == '[' ? JSON : CSV;
    }

    /** Looks at the file's start to see how it is written, and stops before its first record. */
    public RecordReader open(ByteWindow window, EventMaker events, String name)
            throws IOException, BadValue {
        if (this == CSV && events.slots().declared().envelope() != Envelope.NONE) {
            throw new BadValue("an envelope is JSON, and this file is CSV");
        }
        return this == CSV
                ? new CsvReader(window, events, () -> name)
                : new JsonReader(window, events, () -> name);
    }
}
