package dev.weir.connector.file;

import dev.weir.connector.Feed;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.Names;
import dev.weir.format.Envelope;
import dev.weir.format.EventMaker;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import dev.weir.format.RecordReader;
import dev.weir.format.Slots;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How an input's files are decoded.
 *
 * @param stated null to take each file's own format
 * @param hints what all the files show together
 */
public record Decoding(@Nullable Format stated, FormatHints hints) implements Serializable {

    /** Each costs a request or two. */
    private static final int MAX_REMOTE_FILES_CHECKED = 100;

    /** Checks that the files have the declared columns, unless the layout is null. */
    static Decoding of(List<Listed> files, @Nullable Format stated, @Nullable Layout layout)
            throws IOException, BadValue {
        Decoding decoding = new Decoding(stated, new FormatHints(false));
        Set<String> offered = new LinkedHashSet<>();
        boolean allHaveSchemas = !files.isEmpty();
        for (int i = 0; layout != null && i < files.size(); i++) {
            Listed file = files.get(i);
            if (file.folder().isLocal()
                    || Math.min(i, files.size() - 1 - i) < MAX_REMOTE_FILES_CHECKED / 2) {
                try (RecordReader records = decoding.open(file, layout, 0, Feed.Reading.PLAIN)) {
                    decoding.hints.add(records.hints());
                    allHaveSchemas &= !records.declared().isEmpty();
                    records.declared().forEach(column -> offered.add(column.name()));
                    offered.addAll(Folders.valuesIn(file.path()).keySet());
                } catch (BadValue e) {
                    throw e.at(file.name());
                }
            }
        }
        if (layout != null && allHaveSchemas && layout.envelope() == Envelope.NONE) {
            requireColumns(layout, offered);
        }
        return decoding;
    }

    /** A column that only some files have is null in the others. */
    private static void requireColumns(Layout layout, Set<String> offered) throws BadValue {
        for (Field field : layout.fields()) {
            for (String path :
                    field.source() == Field.Source.RECORD ? field.paths() : List.<String>of()) {
                if (offered.stream()
                        .noneMatch(
                                column ->
                                        (column + ".").startsWith(path + ".")
                                                || path.startsWith(column + ".")
                                                || path.startsWith(column + "["))) {
                    throw new BadValue(
                            "in its files, " + Names.unknown("column", path, List.copyOf(offered)));
                }
            }
        }
    }

    RecordReader open(Listed file, Layout layout, int partition, Feed.Reading reading)
            throws IOException, BadValue {
        Slots slots =
                new Slots(
                        layout.inFolders(Folders.valuesIn(file.path()).keySet()),
                        reading.tableKey());
        return Format.of(file, stated)
                .open(file, new EventMaker(slots, partition, reading.keepRaw()));
    }
}
