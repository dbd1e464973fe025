package dev.weir.format.csv;

import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.ValueParser;
import dev.weir.format.ByteWindow;
import dev.weir.format.EventMaker;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import dev.weir.format.RecordReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CSV as people save it. Empty rows and rows above the header are not records. */
public final class CsvReader implements RecordReader {

    private final ByteWindow window;
    private final Layout layout;
    private final EventMaker events;
    private final CsvSplitter splitter;
    private final int[] places;
    private final int fewest;
    private final int most;
    private final boolean padded;
    private final ValueParser[] parsers;

    public CsvReader(ByteWindow window, Layout layout, EventMaker events)
            throws IOException, BadValue {
        this.window = window;
        this.layout = layout;
        this.events = events;
        List<String> names = layout.fields().stream().map(Field::from).toList();
        CsvHeader found =
                CsvHeader.find(window, layout.header() ? names : List.of(), layout.header());
        CsvHeader header = found != null ? found : new CsvHeader(',', 0, names);
        splitter = new CsvSplitter(window, header.delimiter(), window.isUnicode());
        padded = header.isPadded();
        if (layout.header()) {
            places = header.locate(layout.fields());
            for (int i = 0; found != null && i <= header.recordsAbove() && splitter.split(); i++) {
                splitter.consume();
            }
        } else {
            places = names.stream().mapToInt(name -> Integer.parseInt(name) - 1).toArray();
        }
        int needed = Arrays.stream(places).max().orElse(0) + 1;
        fewest = Math.max(needed, header.namedWidth());
        most = Math.max(needed, header.cells().size());
        parsers = layout.parsers(hints(header.delimiter()));
    }

    private FormatHints hints(char delimiter) throws IOException {
        FormatHints hints = new FormatHints(delimiter == ';');
        CsvSplitter sample = new CsvSplitter(window.head(), delimiter, false);
        while (sample.split()) {
            sample.expect(fewest, most);
            if (sample.flaw() == null) {
                List<String> texts = sample.texts();
                for (int i = 0; i < places.length; i++) {
                    if (layout.fields().get(i).format() == null) {
                        hints.observe(layout.fields().get(i).type(), texts.get(places[i]));
                    }
                }
            }
            sample.consume();
        }
        return hints;
    }

    @Override
    public @Nullable Event next() throws IOException {
        while (splitter.split()) {
            Event event = null;
            if (!splitter.isBlank()) {
                splitter.expect(fewest, most);
                if (swallowsARow()) {
                    splitter.blameQuote();
                }
                event = decode();
            }
            splitter.consume();
            if (event != null) {
                return event;
            }
        }
        return window.endOfFile(events);
    }

    /**
     * Two stray quotes look like one quoted field. A line in it that is a valid row gives them
     * away.
     */
    private boolean swallowsARow() throws IOException {
        CsvSplitter lines = splitter.laterLines();
        for (; lines != null && lines.split(); lines.consume()) {
            lines.expect(fewest, most);
            if (lines.flaw() == null && hasTypedValues(lines)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasTypedValues(CsvSplitter line) {
        try {
            @Nullable Object[] values = values(line);
            // One number is too little to go by: a line of an address starts with one.
            return layout.hasTime()
                    ? values[layout.time()] != null
                    : Arrays.stream(values)
                                    .filter(value -> value != null && !(value instanceof String))
                                    .count()
                            > 1;
        } catch (BadValue e) {
            return false;
        }
    }

    private Event decode() {
        int start = window.start();
        int end = start + splitter.length();
        String flaw = splitter.flaw();
        if (flaw != null) {
            return events.rejected(window.line(), flaw, window.bytes(), start, end);
        }
        try {
            return events.row(window.line(), values(splitter), 0, window.bytes(), start, end);
        } catch (BadValue e) {
            return events.rejected(window.line(), e.reason(), window.bytes(), start, end);
        }
    }

    private @Nullable Object[] values(CsvSplitter record) throws BadValue {
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < places.length; i++) {
            try {
                Object value = record.parse(places[i], parsers[i]);
                values[i] =
                        padded && value instanceof String text && !record.isQuoted(places[i])
                                ? text.strip()
                                : value;
            } catch (BadValue e) {
                throw layout.inColumn(i, e);
            }
        }
        return values;
    }
}
