package dev.weir.tools.init;

import dev.weir.connector.file.Format;
import dev.weir.core.row.Event;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.format.ByteWindow;
import dev.weir.format.Dialect;
import dev.weir.format.Envelope;
import dev.weir.format.EventMaker;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import dev.weir.format.RecordReader;
import dev.weir.format.Slots;
import dev.weir.format.csv.CsvHeader;
import dev.weir.format.json.JsonPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a file's first records show of its columns, before anything is declared. */
public record Sample(
        Format format,
        boolean header,
        List<Sample.Observed> columns,
        boolean decimalCommaIsLikely) {

    /**
     * A column, named as a {@code from} setting names it, and its texts in the order of the rows.
     */
    public record Observed(String from, String name, List<String> texts) {}

    private static final int MAX_VALUES = 500_000;
    private static final long MAX_BYTES = 16 << 20;
    private static final int MAX_COLUMNS = 500;

    public static Sample of(Path file) throws IOException, BadValue {
        Format format;
        Map<String, String> names = new LinkedHashMap<>();
        CsvHeader found = null;
        try (ByteWindow window = new ByteWindow(Files.newInputStream(file))) {
            format =
                    Objects.requireNonNullElse(
                            Format.ofFile(file.toString()), Format.ofContent(window));
            if (format == Format.JSON) {
                JsonPaths.of(window).forEach(path -> names.put(path, path.replace('.', '_')));
            } else {
                found = CsvHeader.find(window, List.of(), Dialect.usual(true));
            }
        }
        boolean header = found == null || found.cells().stream().noneMatch(Sample::isValue);
        for (int i = 0; found != null && i < found.cells().size(); i++) {
            String cell = found.cells().get(i).strip();
            boolean usable =
                    header
                            && !cell.isEmpty()
                            && found.cells().stream()
                                            .filter(other -> other.strip().equals(cell))
                                            .count()
                                    == 1;
            names.put(usable ? cell : Integer.toString(i + 1), usable ? cell : "column_" + (i + 1));
        }
        List<Observed> columns =
                names.entrySet().stream()
                        .limit(MAX_COLUMNS)
                        .map(
                                name ->
                                        new Observed(
                                                name.getKey(), name.getValue(), new ArrayList<>()))
                        .toList();
        if (!columns.isEmpty()) {
            fill(
                    columns,
                    file,
                    format,
                    found == null
                            ? Dialect.usual(true)
                            : Dialect.usual(header).with(found.delimiter(), '"'));
        }
        return new Sample(
                format,
                header,
                columns.stream()
                        .filter(column -> column.texts.stream().anyMatch(text -> !text.isBlank()))
                        .toList(),
                found != null && found.delimiter() == ';');
    }

    /** A time or a fraction is data; a whole number may be a year that names a column. */
    private static boolean isValue(String cell) {
        return cell.strip().matches("-?\\d+[.,]\\d+|\\d{9,}|\\d+[-/.]\\d+[-/.]\\d+[T ]\\d.*");
    }

    private static void fill(List<Observed> columns, Path file, Format format, Dialect dialect)
            throws IOException, BadValue {
        List<Field> fields =
                columns.stream()
                        .map(column -> new Field(column.name, Type.STRING, column.from, null))
                        .toList();
        Layout layout =
                new Layout(fields, Layout.NO_TIME, ZoneOffset.UTC, 0, dialect, Envelope.NONE, null);
        try (ByteWindow window = new ByteWindow(Files.newInputStream(file))) {
            RecordReader records =
                    format.open(window, new EventMaker(new Slots(layout, null), 0, false), "");
            Event event;
            for (int values = 0;
                    values < MAX_VALUES
                            && window.offset() < MAX_BYTES
                            && (event = records.next()) != null;
                    values += columns.size()) {
                for (int i = 0; event.isRow() && i < columns.size(); i++) {
                    columns.get(i).texts.add(Objects.toString(event.value(i), ""));
                }
            }
        }
    }
}
