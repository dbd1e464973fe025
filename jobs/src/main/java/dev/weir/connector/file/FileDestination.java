package dev.weir.connector.file;

import dev.weir.connector.Destination;
import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.format.OutputSchema;
import dev.weir.format.RowWriter;
import dev.weir.format.csv.CsvRows;
import dev.weir.format.json.JsonRows;
import dev.weir.jobfile.Value;
import dev.weir.runtime.Delivery;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;

/** A folder of part files, which appear at checkpoints. A URI names any of Flink's file systems. */
public record FileDestination(String folder, Format format) implements Destination, Delivery {

    public static FileDestination parse(Value file, Value format, Path jobFolder) {
        String folder =
                file.text().contains("://")
                        ? file.text()
                        : FileList.resolve(file, jobFolder).toString();
        return new FileDestination(
                folder,
                format.isPresent()
                        ? Format.of(format.choice("format", Format.LABELS))
                        : Format.JSON);
    }

    @Override
    public String identity() {
        return "the folder " + folder.replaceFirst("://[^/]*@", "://");
    }

    @Override
    public String guarantee() {
        return "exactly once; a part file appears when a checkpoint completes";
    }

    @Override
    public void check(ReadableConfig flink) throws BadValue {
        Destination.requireCheckpoints(flink);
    }

    @Override
    public void probe(Writing writing, boolean resuming) throws BadValue {
        org.apache.flink.core.fs.Path path = new org.apache.flink.core.fs.Path(folder);
        try {
            if (!path.getFileSystem().exists(path)) {
                return;
            }
            if (!path.getFileSystem().getFileStatus(path).isDir()) {
                throw new BadValue(folder + " is a file; an output is a folder of part files");
            } else if (!resuming
                    && Arrays.stream(path.getFileSystem().listStatus(path))
                            .anyMatch(file -> file.getPath().getName().startsWith("part-"))) {
                throw new BadValue(
                        folder
                                + " has the output of an older run; move or delete it, choose another folder, or resume that run from its state");
            }
        } catch (IOException e) {
            throw new BadValue(identity() + " cannot be written: " + e.getMessage());
        }
    }

    @Override
    public Delivery delivery(Writing writing) {
        return this;
    }

    @Override
    public Place look() throws IOException {
        org.apache.flink.core.fs.Path path = new org.apache.flink.core.fs.Path(folder);
        if (!path.getFileSystem().exists(path)) {
            return Place.GONE;
        }
        return path.getFileSystem().listStatus(path).length == 0 ? Place.EMPTY : Place.FILLED;
    }

    @Override
    public Sink<Event> sink(Writing writing) {
        return FileSink.forBulkFormat(
                        new org.apache.flink.core.fs.Path(folder),
                        new Parts(format, writing.output(), writing.zone()))
                .withBucketAssigner(new BasePathBucketAssigner<>())
                .withOutputFileConfig(
                        new PartNames(folder, format == Format.CSV ? ".csv" : ".jsonl"))
                .build();
    }

    private record Parts(Format format, OutputSchema output, ZoneId zone)
            implements BulkWriter.Factory<Event> {
        @Override
        public BulkWriter<Event> create(FSDataOutputStream out) throws IOException {
            RowWriter rows =
                    format == Format.CSV
                            ? new CsvRows(output.schema(), zone, out)
                            : new JsonRows(output.schema(), zone).writer(out);
            return new BulkWriter<>() {
                @Override
                public void addElement(Event row) throws IOException {
                    rows.write(output.valuesOf(row));
                }

                @Override
                public void flush() throws IOException {
                    rows.flush();
                }

                @Override
                public void finish() throws IOException {
                    rows.flush();
                }
            };
        }
    }
}
