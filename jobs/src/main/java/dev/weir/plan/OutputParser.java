package dev.weir.plan;

import dev.weir.connector.Destination;
import dev.weir.connector.file.FileDestination;
import dev.weir.connector.jdbc.JdbcDestination;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.KafkaDestination;
import dev.weir.core.row.Schema;
import dev.weir.jobfile.Value;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code outputs}. */
public final class OutputParser {

    public static final List<String> KEYS =
            List.of("file", "kafka", "jdbc", "format", "compression", "partition-by", "registry");
    private static final List<String> PLACES = List.of("file", "kafka", "jdbc");

    private OutputParser() {}

    /** Null if it is wrong. Only late and rejected rows may be discarded. */
    static @Nullable Destination parse(Value output, Path jobFolder) {
        boolean report = List.of(Pipeline.LATE, Pipeline.REJECTED).contains(output.name());
        if (!output.isMap() && report && output.text().equals("discard")) {
            return Destination.DISCARD;
        }
        if (!output.get("file").isPresent()) {
            Stream.of("compression", "partition-by")
                    .map(output::get)
                    .filter(Value::isPresent)
                    .forEach(setting -> setting.fail("only files have it"));
        }
        if (!output.isMap()
                || output.allow(KEYS).entries().stream()
                                .filter(entry -> PLACES.contains(entry.name()))
                                .count()
                        != 1) {
            output.fail(
                    "give exactly one of file, kafka and jdbc, as in {file: out/"
                            + output.name()
                            + "}"
                            + (report ? ", or write discard" : ""));
        } else if (output.get("kafka").isPresent()) {
            return KafkaDestination.parse(
                    output.get("kafka"),
                    new EncodingParser(jobFolder, Reach.NOTHING).ofOutput(output));
        } else if (output.get("registry").isPresent()) {
            output.get("registry").fail("only a topic has it");
        } else if (output.get("file").isPresent()) {
            return FileDestination.parse(output, jobFolder);
        } else if (!output.get("format").text("json").equals("json")) {
            output.get("format").fail("a table in a database has no format");
        } else if (output.get("jdbc").isPresent()) {
            return new JdbcDestination(SqlTable.parse(output.get("jdbc")));
        }
        return null;
    }

    /** Checks the settings that name columns, once those are known. */
    static void checkColumns(Value output, Schema columns) {
        Value partitionBy = output.get("partition-by");
        if (Arrays.stream(partitionBy.columns(columns)).distinct().count() == columns.size()) {
            partitionBy.fail("leave at least one column for the files");
        }
    }
}
