package dev.weir.format.json;

import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.format.ByteWindow;
import dev.weir.format.EventMaker;
import dev.weir.format.Layout;
import dev.weir.format.RecordReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a JSON file's records. */
public final class JsonReader implements RecordReader {

    private final ByteWindow window;
    private final EventMaker events;
    private final JsonSplitter splitter;
    private final JsonDecoder decoder;

    public JsonReader(ByteWindow window, Layout layout, EventMaker events) throws IOException {
        this.window = window;
        this.events = events;
        boolean byLine = JsonSplitter.hasLines(window);
        splitter = new JsonSplitter(window, byLine);
        FormatHints hints = new FormatHints(false);
        decoder = new JsonDecoder(layout, hints);
        ByteWindow head = window.head();
        JsonSplitter sample = new JsonSplitter(head, byLine);
        while (sample.split()) {
            decoder.observe(head.bytes(), head.start(), head.start() + sample.length(), hints);
            sample.consume();
        }
    }

    @Override
    public @Nullable Event next() throws IOException {
        if (!splitter.split()) {
            return window.endOfFile(events);
        }
        byte[] bytes = window.bytes();
        int start = window.start();
        int end = start + splitter.length();
        Event event;
        try {
            event =
                    events.row(
                            window.line(), decoder.decode(bytes, start, end), 0, bytes, start, end);
        } catch (BadValue e) {
            event = events.rejected(window.line(), e.reason(), bytes, start, end);
        }
        splitter.consume();
        return event;
    }
}
