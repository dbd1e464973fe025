package dev.weir.plan;

import dev.weir.connector.Input;
import dev.weir.connector.Origin;
import dev.weir.connector.file.FileFeed;
import dev.weir.connector.file.FolderFeed;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.History;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import dev.weir.jobfile.Value;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** Reads one entry of {@code inputs}. */
public record InputParser(Path jobFolder, ZoneId zone, Reach reach) {

    public static final List<String> KEYS =
            List.of(
                    "file",
                    "watch",
                    "kafka",
                    "history",
                    "jdbc",
                    "format",
                    "registry",
                    "schema",
                    "message",
                    "envelope",
                    "primary-key",
                    "header",
                    "delimiter",
                    "quote",
                    "escape",
                    "nulls",
                    "records",
                    "columns",
                    "time",
                    "watermark-wait",
                    "idle-timeout",
                    "when-quiet",
                    "max-future");
    private static final List<String> OF_TOPICS = List.of("registry", "schema", "message");
    private static final List<String> OF_CSV = List.of("delimiter", "quote", "escape");
    private static final List<String> OF_RECORDS =
            List.of("envelope", "primary-key", "nulls", "records");

    Input parse(Value input) {
        input.allow(KEYS);
        int problems = input.problems().count();
        Layout layout = LayoutParser.parse(input, zone);
        boolean layoutIsGood = input.problems().count() == problems && !layout.fields().isEmpty();
        boolean advances = advances(input);
        Value wait = input.get("watermark-wait");
        if (wait.isPresent() && !input.get("time").isPresent()) {
            wait.fail("it needs event time; name the time: column");
        }
        if (Stream.of("file", "kafka", "jdbc").filter(kind -> input.get(kind).isPresent()).count()
                        != 1
                && reach != Reach.NOTHING) {
            input.fail("give exactly one of file, kafka and jdbc");
        }
        Value history = input.get("history");
        Value watch = input.get("watch");
        // No record of a table is late, so its wait only paces the steps after it.
        if ((input.get("kafka").isPresent() || watch.isPresent())
                && layout.hasTime()
                && layout.primaryKey() == null) {
            wait =
                    input.require(
                            "watermark-wait",
                            "say how long to wait for events that are out of order, such as 1 min");
        }
        if (watch.isPresent() && !input.get("file").isPresent()) {
            watch.fail("only a folder can be watched");
        }
        if (history.isPresent()
                && !(input.get("kafka").isPresent()
                        && layout.hasTime()
                        && layout.primaryKey() == null)) {
            history.fail(
                    "it goes with a topic of events that has a time: column, by which each row is taken from one place");
        }
        if (input.get("kafka").isPresent()) {
            refuse(input, history.isPresent() ? List.of() : OF_CSV, "only a CSV file has it");
            return new Input(
                    input.name(),
                    KafkaFeed.parse(
                            input.get("kafka"),
                            new EncodingParser(jobFolder, reach).ofInput(input),
                            history.isGood()
                                    ? History.parse(
                                            history, layoutIsGood ? layout : null, zone, jobFolder)
                                    : null,
                            input.get("idle-timeout"),
                            advances,
                            reach == Reach.SERVERS),
                    layout,
                    wait.duration(0));
        }
        if (input.get("idle-timeout").isPresent()) {
            // Checked but unused, so that a job moves between a file and a topic with one edit.
            input.get("idle-timeout").durationOr("never");
        }
        refuse(input, OF_TOPICS, "only a topic has it; a file carries its own schema");
        Origin origin = FileFeed.EMPTY;
        if (input.get("jdbc").isPresent()) {
            refuse(input, OF_CSV, "only a CSV file has it");
            refuse(input, OF_RECORDS, "only a file or a topic has it");
            origin = sqlTable(input.get("jdbc"), layout);
        } else if (watch.isGood()) {
            if (advances) {
                input.get("when-quiet")
                        .fail("only a topic can tell silence from a file that is still to come");
            }
            origin =
                    FolderFeed.parse(
                            input.get("file"),
                            input.get("format"),
                            watch.positiveDuration(),
                            layoutIsGood ? layout : null,
                            jobFolder);
            return new Input(input.name(), origin, layout, wait.duration(0));
        } else if (input.get("file").isPresent()) {
            origin =
                    FileFeed.parse(
                            input.get("file"),
                            input.get("format"),
                            layoutIsGood ? layout : null,
                            jobFolder,
                            reach == Reach.SERVERS);
        }
        return new Input(input.name(), origin, layout, wait.duration(Time.FOREVER));
    }

    private static boolean advances(Value input) {
        Value whenQuiet = input.get("when-quiet");
        boolean advances =
                whenQuiet
                        .orElse("hold")
                        .choice("value", List.of("hold", "advance"))
                        .equals("advance");
        if (advances && input.get("idle-timeout").text("").equals("never")) {
            whenQuiet.fail("a topic is quiet after its idle-timeout, so that cannot be never");
        }
        return advances;
    }

    private SqlTable sqlTable(Value jdbc, Layout layout) {
        int problems = jdbc.problems().count();
        SqlTable table = SqlTable.parse(jdbc);
        try {
            if (reach == Reach.SERVERS && jdbc.problems().count() == problems) {
                table.probe(layout.fields().stream().map(Field::from).toList());
            }
        } catch (BadValue e) {
            jdbc.fail(e);
        }
        return table;
    }

    private static void refuse(Value input, List<String> settings, String reason) {
        settings.stream()
                .map(input::get)
                .filter(Value::isPresent)
                .forEach(setting -> setting.fail(reason));
    }
}
