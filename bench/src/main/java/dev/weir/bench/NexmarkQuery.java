package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * One run of one query. The first line of its SQL names the key of rows that change, or the folders
 * of its output.
 *
 * @param output a topic, or a folder
 */
record NexmarkQuery(int number, Path input, String servers, String output, Path scratch) {
    static final Path FOLDER = Path.of(System.getProperty("bench.home"), "bench/nexmark");

    static String sql(int number) throws IOException {
        return Files.readString(FOLDER.resolve("q" + number + ".sql"));
    }

    static @Nullable String note(int number, String name) throws IOException {
        return sql(number)
                .lines()
                .filter(line -> line.startsWith("-- " + name + ": "))
                .map(line -> line.substring(line.indexOf(':') + 2))
                .findFirst()
                .orElse(null);
    }

    static NexmarkQuery parse(String line) {
        List<String> parts = List.of(line.split("\t"));
        return new NexmarkQuery(
                Integer.parseInt(parts.get(0)),
                Path.of(parts.get(1)),
                parts.get(2),
                parts.get(3),
                Path.of(parts.get(4)));
    }

    String line() {
        return number + "\t" + input + "\t" + servers + "\t" + output + "\t" + scratch;
    }

    /** A measured JVM: runs the contender of its argument on each line that it reads. */
    public static void main(String[] args) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            System.gc();
            Contender.awaitCompiler();
            try {
                if (args[0].equals("weir")) {
                    parse(line).runWeir();
                } else {
                    parse(line).runSql(args[0].equals("sql-heap"));
                }
            } catch (Exception e) {
                e.printStackTrace(System.out);
                System.out.println(Nexmark.FAILED);
            }
            Contender.printPeakMemory();
        }
        System.exit(0);
    }

    private String filled(String file) throws IOException {
        return Files.readString(FOLDER.resolve(file)).replace("${NEXMARK}", input.toString());
    }

    private void runWeir() throws IOException {
        String folders = note(number, "folders");
        WeirJobs.run(
                filled("q" + number + ".yaml"),
                folders == null
                        ? "kafka: {bootstrap-servers: '%s', topic: %s}".formatted(servers, output)
                        : "file: '%s', partition-by: [%s]".formatted(output, folders),
                scratch);
    }

    private void runSql(boolean onHeap) throws Exception {
        Map<String, String> options = Task.flinkOptions(scratch);
        options.put("table.optimizer.distinct-agg.split.enabled", "true");
        options.put("table.exec.deduplicate.mini-batch.compact-changes-enabled", "true");
        // Each query's own key is that of its sink.
        options.put("table.exec.sink.upsert-materialize", "NONE");
        if (onHeap) {
            options.put("state.backend.type", "hashmap");
        }
        TableEnvironment tables = SqlPeer.tuned(options);
        Stream.of(filled("tables.sql").split(";\n")).forEach(tables::executeSql);
        String key = note(number, "key");
        String folders = note(number, "folders");
        SqlPeer.insert(
                tables,
                sql(number),
                key == null ? "" : ", PRIMARY KEY (" + key + ") NOT ENFORCED",
                folders == null
                        ? SqlPeer.toTopic(servers, output, key != null)
                        : "PARTITIONED BY (" + folders + ") " + SqlPeer.toFolder(output));
    }
}
