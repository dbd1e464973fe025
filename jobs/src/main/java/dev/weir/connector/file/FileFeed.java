package dev.weir.connector.file;

import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.core.row.Event;
import dev.weir.core.row.Positions;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.format.ByteWindow;
import dev.weir.format.EventMaker;
import dev.weir.format.Layout;
import dev.weir.format.Slots;
import dev.weir.jobfile.Value;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Files that are read in name order, as one partition.
 *
 * @param parts in the order of their names' characters, by which stored splits are numbered
 * @param order the numbers of the parts, in the order in which they are read
 * @param hints what all the files show together
 */
public record FileFeed(String base, List<Part> parts, List<Integer> order, FormatHints hints)
        implements Feed, Positions {

    /**
     * A file, named relative to the base folder. Its checksum is taken only for a job that is to
     * run.
     */
    public record Part(String name, Format format, @Nullable Checksum checksum)
            implements Serializable {}

    public static final FileFeed EMPTY =
            new FileFeed("", List.of(), List.of(), new FormatHints(false));

    /** Lists the files, and checks that each has the declared columns. */
    public static FileFeed parse(
            Value file, Value format, @Nullable Layout layout, Path jobFolder, boolean toRun) {
        Path pattern = FileList.resolve(file, jobFolder);
        Format stated =
                format.isPresent() ? Format.of(format.choice("format", Format.LABELS)) : null;
        List<Part> parts = new ArrayList<>();
        FormatHints hints = new FormatHints(false);
        String current = "";
        try {
            for (Path path : file.isGood() ? FileList.of(pattern) : List.<Path>of()) {
                String name = FileList.base(pattern).relativize(path).toString();
                current = name + ": ";
                try (ByteWindow window = new ByteWindow(Files.newInputStream(path))) {
                    Format known = stated != null ? stated : Format.ofFile(name);
                    Part part =
                            new Part(
                                    name,
                                    known != null ? known : Format.ofContent(window),
                                    toRun ? Checksum.of(path, Long.MAX_VALUE) : null);
                    if (layout != null) {
                        hints.add(
                                part.format
                                        .open(
                                                window,
                                                new EventMaker(new Slots(layout, null), 0, false),
                                                name)
                                        .hints());
                    }
                    parts.add(part);
                }
            }
        } catch (BadValue e) {
            file.fail(current + e.reason());
        } catch (IOException e) {
            file.fail(current + "cannot be read: " + e);
        }
        List<Integer> order =
                IntStream.range(0, parts.size())
                        .boxed()
                        .sorted(
                                Comparator.comparing(
                                        part -> parts.get(part).name, FileList.READING_ORDER))
                        .toList();
        return parts.isEmpty()
                ? EMPTY
                : new FileFeed(FileList.base(pattern).toString(), List.copyOf(parts), order, hints);
    }

    public Path path(int part) {
        return Path.of(base, parts.get(part).name);
    }

    @Override
    public String identity() {
        List<String> names = parts.stream().map(Part::name).toList();
        return names.size() == 1
                ? "the file " + names.get(0)
                : names.size() + " files (names " + Integer.toHexString(names.hashCode()) + ")";
    }

    @Override
    public String content() {
        List<Checksum> sums = parts.stream().map(Part::checksum).filter(Objects::nonNull).toList();
        return sums.isEmpty()
                ? ""
                : sums.stream().mapToLong(Checksum::bytes).sum()
                        + " bytes with the checksum "
                        + Long.toHexString(
                                sums.stream()
                                        .mapToLong(Checksum::crc)
                                        .reduce(0, (all, crc) -> 31 * all + crc));
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public String of(String source, int partition, long offset) {
        return parts.get(partition < parts.size() ? partition : order.get(partition - parts.size()))
                        .name
                + ":"
                + offset;
    }

    /**
     * The partition of each part's rows, which rises as they are read. Rows that 0.1.0 stored have
     * their part's number, so another order takes higher ones.
     */
    int[] partitionsOfParts() {
        int first = order.equals(order.stream().sorted().toList()) ? 0 : parts.size();
        int[] partitions = new int[parts.size()];
        IntStream.range(0, partitions.length)
                .forEach(turn -> partitions[order.get(turn)] = first + turn);
        return partitions;
    }

    @Override
    public boolean isBounded() {
        return true;
    }

    @Override
    public Feed bounded() {
        return this;
    }

    @Override
    public int partitions() {
        return 1;
    }

    @Override
    public boolean stampsRows() {
        return false;
    }

    @Override
    public DataStreamSource<Event> source(
            StreamExecutionEnvironment env, Input input, Reading reading) {
        int[] partitions = partitionsOfParts();
        FileSource<Event> source =
                FileSource.forBulkFileFormat(
                                new EventFormat(this, partitions, input.layout(), reading),
                                InOrder.NO_PATH)
                        .setFileEnumerator(() -> (paths, parallelism) -> InOrder.splits(this))
                        .setSplitAssigner(splits -> new InOrder(splits, partitions))
                        .build();
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), input.name());
    }
}
