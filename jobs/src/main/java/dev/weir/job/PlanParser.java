package dev.weir.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.connector.Destination;
import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.connector.file.FileDestination;
import dev.weir.connector.jdbc.JdbcDestination;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.KafkaDestination;
import dev.weir.core.text.Names;
import dev.weir.format.json.JsonRows;
import dev.weir.jobfile.JobFile;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a whole job file, with its files and topics, and reports every mistake at once. */
public final class PlanParser {

    public static final List<String> KEYS =
            List.of("name", "time-zone", "inputs", "from", "steps", "outputs", "flink");
    public static final List<String> OUTPUT_KEYS = List.of("file", "kafka", "jdbc", "format");

    /** How far the check goes beyond the job file's text. */
    public enum Reach {
        NOTHING,
        FILES,
        SERVERS
    }

    private PlanParser() {}

    public static Plan read(
            Path file,
            Map<String, String> environment,
            Map<String, String> overrides,
            Reach reach) {
        String defaultName = String.valueOf(file.getFileName()).replaceFirst("\\.\\w+$", "");
        return parse(
                JobFile.read(file, environment, overrides),
                requireNonNull(file.toAbsolutePath().getParent()),
                defaultName,
                reach);
    }

    /** The plan of a {@link Plan#outline}: it has the steps, but nothing to read or write. */
    public static Plan ofOutline(String outline) {
        return parse(
                JobFile.parse("the stored job", outline, Map.of(), Map.of()),
                Path.of(""),
                "stored",
                Reach.NOTHING);
    }

    private static Plan parse(Value root, Path folder, String defaultName, Reach reach) {
        root.allow(KEYS);
        InputParser inputParser = new InputParser(folder, zone(root.get("time-zone")), reach);
        Map<String, Input> inputs = new LinkedHashMap<>();
        Value declared = root.require("inputs", "name at least one file or topic");
        declared.entries().forEach(input -> inputs.put(input.name(), inputParser.parse(input)));
        Map<String, Destination> outputs = outputs(root.get("outputs"), folder);
        Map<String, String> flink = new LinkedHashMap<>();
        flatten("", root.get("flink"), flink);
        String name = root.get("name").text(defaultName);

        Input main = main(root, declared, inputs);
        if (main == null || main.schema().size() == 0) {
            root.problems().throwIfAny();
        }
        StepContext context = new StepContext(inputs, requireNonNull(main));
        List<Step> steps = Steps.parse(root.get("steps"), context);
        root.problems().throwIfAny();
        List<Step.OnRows> rowSteps =
                steps.subList(0, steps.size() - 1).stream().map(Step.OnRows.class::cast).toList();
        return new Plan(
                name,
                context.used(),
                rowSteps,
                (Step.Last) steps.get(steps.size() - 1),
                outputs,
                flink,
                outline(root, context.used()));
    }

    private static ZoneId zone(Value zone) {
        try {
            return ZoneId.of(zone.text("UTC"));
        } catch (DateTimeException e) {
            zone.fail(
                    "unknown time zone '"
                            + zone.text()
                            + "'; "
                            + Names.nearest(
                                            zone.text(),
                                            new TreeSet<>(ZoneId.getAvailableZoneIds()))
                                    .map(near -> "did you mean '" + near + "'?")
                                    .orElse("write one like Europe/Berlin or +01:00"));
            return ZoneOffset.UTC;
        }
    }

    private static @Nullable Input main(Value root, Value declared, Map<String, Input> inputs) {
        if (inputs.isEmpty()) {
            declared.fail("name at least one file or topic");
            return null;
        }
        List<String> names = List.copyOf(inputs.keySet());
        Value from =
                inputs.size() == 1
                        ? root.get("from")
                        : root.require(
                                "from",
                                "name the input that the steps start from: "
                                        + String.join(", ", names));
        Input main = inputs.get(from.isPresent() ? from.choice("input", names) : names.get(0));
        if (main != null && !(main.origin() instanceof Feed)) {
            declared.get(main.name()).failAlso("a jdbc input can only be a lookup's table");
            return null;
        }
        return main;
    }

    private static Map<String, Destination> outputs(Value all, Path folder) {
        Map<String, Destination> outputs = new LinkedHashMap<>();
        for (String name : Plan.OUTPUTS) {
            Value output = all.get(name);
            if (!output.isPresent()) {
                continue;
            }
            if (!output.isMap() && !name.equals(Plan.RESULTS) && output.text().equals("discard")) {
                outputs.put(name, Destination.DISCARD);
            } else if (!output.isMap()
                    || output.allow(OUTPUT_KEYS).entries().stream()
                                    .filter(entry -> !entry.name().equals("format"))
                                    .count()
                            != 1) {
                output.fail(
                        "give exactly one of file, kafka and jdbc, as in {file: out/"
                                + name
                                + "}"
                                + (name.equals(Plan.RESULTS) ? "" : ", or write discard"));
            } else if (output.get("file").isPresent()) {
                outputs.put(
                        name,
                        FileDestination.parse(output.get("file"), output.get("format"), folder));
            } else if (!output.get("format").text("json").equals("json")) {
                output.get("format").fail("only a file output has a choice of formats");
            } else if (output.get("kafka").isPresent()) {
                outputs.put(name, KafkaDestination.parse(output.get("kafka")));
            } else if (output.get("jdbc").isPresent()) {
                outputs.put(name, new JdbcDestination(SqlTable.parse(output.get("jdbc"))));
            }
        }
        all.allow(Plan.OUTPUTS);
        return outputs;
    }

    /** Flink's options may be written with dots or nested. */
    private static void flatten(String prefix, Value options, Map<String, String> flat) {
        for (Value option : options.entries()) {
            if (option.isMap()) {
                flatten(prefix + option.name() + ".", option, flat);
            } else {
                flat.put(
                        prefix + option.name(),
                        option.items().stream().map(Value::text).collect(joining(";")));
            }
        }
    }

    private static String outline(Value root, List<Input> used) {
        Map<String, Object> inputs = new LinkedHashMap<>();
        for (Input input : used) {
            Value declared = root.get("inputs").get(input.name());
            inputs.put(
                    input.name(),
                    declared.entries().stream()
                            .filter(
                                    entry ->
                                            List.of("columns", "time", "header")
                                                    .contains(entry.name()))
                            .collect(Collectors.toMap(Value::name, Value::plain)));
        }
        List<Object> steps = root.get("steps").items().stream().map(Value::plain).toList();
        // Sorted, so that the same job always gives the same text.
        return JsonRows.tree(
                new TreeMap<>(
                        Map.of(
                                "time-zone",
                                root.get("time-zone").text("UTC"),
                                "inputs",
                                inputs,
                                "from",
                                used.get(0).name(),
                                "steps",
                                steps)),
                false);
    }
}
