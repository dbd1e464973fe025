package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.format.JsonText;
import dev.weir.testkit.Broker;
import dev.weir.testkit.JsonLines;
import dev.weir.testkit.Processes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Nexmark's queries. Each contender has one JVM for all, in which it runs each query twice: the
 * first run is the warm-up.
 */
final class Nexmark implements AutoCloseable {
    static final int QUERIES = 23;
    static final int EVENTS = 1_000_000;
    static final String FAILED = "THE QUERY FAILED";

    /** Flink cannot plan it, so DuckDB checks it. */
    private static final int WITHOUT_PEER = 6;

    private static final List<String> CONTENDERS = List.of("sql-heap", "sql-tuned", "weir");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z?");

    private record Checksum(long rows, long sum) {}

    private final Broker broker = Broker.shared();
    private final Map<String, Process> jvms = new HashMap<>();
    private final Path folder;
    private final Path input;

    Nexmark(int events, Path folder) throws IOException {
        this.folder = folder;
        this.input = NexmarkEvents.write(events, folder.resolve("events"));
    }

    /** One round. The first answer names the columns on which all must be equal. */
    Map<String, Measurement> race(int number, Predicate<String> chosen) throws Exception {
        Map<String, Measurement> measured = new LinkedHashMap<>();
        List<String> first =
                number == WITHOUT_PEER
                        ? DuckDbPeer.answer(NexmarkQuery.sql(number), input, folder)
                        : List.of();
        List<String> columns = List.of();
        Checksum expected = null;
        for (String contender : CONTENDERS) {
            if (!contender.equals("weir") && (number == WITHOUT_PEER || !chosen.test(contender))) {
                continue;
            }
            NexmarkQuery trial = prepare(number);
            run(contender, trial);
            clear(trial);
            NexmarkQuery query = prepare(number);
            measured.put(contender, Measurement.of(run(contender, query)));
            List<String> rows = standing(query);
            clear(query);
            if (expected == null) {
                first = first.isEmpty() ? rows : first;
                columns =
                        ((Map<?, ?>) requireNonNull(JsonText.tree(first.get(0))))
                                .keySet().stream().map(String::valueOf).toList();
                expected = checksum(first, columns);
            }
            Checksum found = checksum(rows, columns);
            if (!found.equals(expected)) {
                throw new IllegalStateException(
                        "q%d: %s gave %s, such as %s, where the first answer was %s, such as %s"
                                .formatted(
                                        number,
                                        contender,
                                        found,
                                        rows.stream().findFirst(),
                                        expected,
                                        first.get(0)));
            }
        }
        return measured;
    }

    private NexmarkQuery prepare(int number) throws Exception {
        Path scratch = Files.createTempDirectory(folder, "run");
        return new NexmarkQuery(
                number,
                input,
                broker.servers(),
                NexmarkQuery.note(number, "folders") == null
                        ? broker.topic(2)
                        : scratch.resolve("results").toString(),
                scratch);
    }

    /** Gives what the run printed. */
    private String run(String contender, NexmarkQuery query) throws IOException {
        if (!jvms.containsKey(contender)) {
            List<String> command =
                    Arena.java(
                            NexmarkQuery.class,
                            List.of(
                                    "-XX:+AlwaysPreTouch",
                                    "-Dbench.home=" + System.getProperty("bench.home"),
                                    "-Djava.io.tmpdir=" + folder));
            command.add(contender);
            jvms.put(contender, new ProcessBuilder(command).redirectErrorStream(true).start());
        }
        Process jvm = requireNonNull(jvms.get(contender));
        jvm.outputWriter(UTF_8).append(query.line()).append('\n').flush();
        StringBuilder log = new StringBuilder();
        String line;
        do {
            line = jvm.inputReader(UTF_8).readLine();
            log.append(line).append('\n');
        } while (line != null && !line.startsWith(Contender.PEAK_MEMORY));
        if (line == null || log.indexOf(FAILED) >= 0) {
            throw new IllegalStateException(
                    "q" + query.number() + ": " + contender + " failed:\n" + log);
        }
        return log.toString();
    }

    private List<String> standing(NexmarkQuery query) throws IOException {
        if (NexmarkQuery.note(query.number(), "folders") != null) {
            List<String> rows = new ArrayList<>();
            try (Stream<Path> folders = Files.walk(Path.of(query.output()), 2)) {
                for (Path leaf :
                        folders.filter(
                                        path ->
                                                path.getNameCount()
                                                        == Path.of(query.output()).getNameCount()
                                                                + 2)
                                .toList()) {
                    String place =
                            "{\"folder\":"
                                    + JsonText.quote(
                                            Path.of(query.output()).relativize(leaf).toString())
                                    + ",";
                    JsonLines.lines(leaf).forEach(row -> rows.add(place + row.substring(1)));
                }
            }
            return rows;
        }
        return NexmarkQuery.note(query.number(), "key") != null
                ? List.copyOf(broker.table(query.output()).values())
                : broker.read(query.output()).stream().map(ConsumerRecord::value).toList();
    }

    /** Its folder stays until the end, since its cluster may still be deleting checkpoints. */
    private void clear(NexmarkQuery query) throws Exception {
        if (NexmarkQuery.note(query.number(), "folders") == null) {
            broker.delete(List.of(query.output()));
        }
    }

    private static Checksum checksum(List<String> rows, List<String> columns) {
        return new Checksum(
                rows.size(),
                rows.parallelStream()
                        .mapToLong(
                                line -> {
                                    Map<?, ?> row = (Map<?, ?>) requireNonNull(JsonText.tree(line));
                                    long hash = 0;
                                    for (String column : columns) {
                                        hash =
                                                Arena.mix(
                                                        hash,
                                                        Objects.hashCode(plain(row.get(column))));
                                    }
                                    return hash;
                                })
                        .sum());
    }

    /** Numbers and times by their values. Flink's window bounds have no zone. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Number) {
            return new BigDecimal(value.toString()).stripTrailingZeros();
        }
        return value instanceof String text && TIME.matcher(text).matches()
                ? Instant.parse(text.endsWith("Z") ? text : text + "Z")
                : value;
    }

    @Override
    public void close() {
        jvms.values().forEach(Processes::kill);
    }
}
