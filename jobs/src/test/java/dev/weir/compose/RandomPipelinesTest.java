package dev.weir.compose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.row.Time;
import dev.weir.core.rule.Figure;
import dev.weir.plan.Pipeline;
import dev.weir.runtime.ledger.Summary;
import dev.weir.testing.Interrupted;
import dev.weir.testing.Live;
import dev.weir.testkit.JsonLines;
import dev.weir.testkit.Processes;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random pipelines give DuckDB's answer at any parallelism, and across a crash. {@code
 * -Dweir.seeds=200} runs more of them.
 */
class RandomPipelinesTest {
    @TempDir Path scratch;

    static LongStream seeds() {
        return LongStream.range(Long.getLong("weir.first-seed", 0), Long.getLong("weir.seeds", 5));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyStreamEqualsItsBatchQuery(long seed) throws Exception {
        RandomPipeline job = new RandomPipeline(seed, scratch);
        Map<String, List<String>> expected = batchAnswers(job);
        Pipeline plan = Live.plan(job.yaml(), scratch);
        assertThat(plan.written().keySet()).containsExactlyElementsOf(expected.keySet());
        Random random = new Random(seed);

        for (int parallelism : List.of(1, 2 + (int) (seed % 2))) {
            int checkpointAfter = RandomPipeline.ROWS / 4 + random.nextInt(RandomPipeline.ROWS / 2);
            // A traced run sends a watermark after every row; any other, only a few.
            try (Live run =
                    new Live(
                                    Interrupted.inject(
                                            plan,
                                            checkpointAfter,
                                            checkpointAfter + random.nextInt(50)),
                                    Map.of(
                                            "parallelism.default",
                                            "" + parallelism,
                                            "weir.cache-size",
                                            random.nextBoolean() ? "4 kb" : "1 mb"),
                                    random.nextBoolean())
                            .finish()) {
                assertThat(run.restarts()).isOne();
                for (RandomPipeline.Relation stream : job.written) {
                    List<String> lines = JsonLines.lines(scratch.resolve("out/" + stream));
                    assertThat(standing(lines, stream.kind()))
                            .as("%s at parallelism %d of%n%s", stream, parallelism, job.yaml())
                            .isEqualTo(expected.get(stream.name()));
                    assertThat(run.summary().outputs())
                            .containsEntry(stream.name(), (long) lines.size());
                }
                checkAccounts(run.summary());
            }
            Processes.deleteTree(scratch.resolve("out"));
        }
    }

    private static void checkAccounts(Summary summary) {
        for (String account : summary.accounts()) {
            assertThat(
                            Stream.of(Figure.USED, Figure.FILTERED, Figure.DUPLICATE)
                                    .mapToLong(fate -> summary.get(account, fate))
                                    .sum())
                    .as("%s in %s", account, summary.json())
                    .isEqualTo(summary.get(account, Figure.READ));
        }
        assertThat(summary.total(Figure.LATE) + summary.total(Figure.REJECTED)).isZero();
    }

    private static Map<String, List<String>> batchAnswers(RandomPipeline job) throws SQLException {
        Map<String, List<String>> answers = new LinkedHashMap<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            for (String table : job.sql) {
                statement.execute(table);
            }
            for (RandomPipeline.Relation stream : job.written) {
                List<String> columns = stream.kind().columns();
                List<String> rows = new ArrayList<>();
                try (ResultSet result = statement.executeQuery("FROM " + stream)) {
                    while (result.next()) {
                        StringJoiner row = new StringJoiner(",");
                        for (String column : columns) {
                            row.add(
                                    column.startsWith("window")
                                            ? Time.format(result.getLong(column), ZoneOffset.UTC)
                                            : result.getString(column));
                        }
                        rows.add(row.toString());
                    }
                }
                answers.put(stream.name(), rows.stream().sorted().toList());
            }
        }
        return answers;
    }

    private static List<String> standing(List<String> lines, RandomPipeline.Kind kind) {
        List<String> rows =
                kind.key.isEmpty()
                        ? lines
                        : lines.stream()
                                .collect(
                                        Collectors.groupingBy(
                                                line ->
                                                        JsonLines.pick(
                                                                line,
                                                                kind.key.toArray(String[]::new))))
                                .values()
                                .stream()
                                .map(RandomPipelinesTest::newest)
                                .filter(line -> !JsonLines.pick(line, "change").equals("delete"))
                                .toList();
        return JsonLines.pick(rows, kind.columns().toArray(String[]::new)).stream()
                .sorted()
                .toList();
    }

    /**
     * Checks on the way that a key's revisions count from 1, and that it is inserted before it
     * changes.
     */
    private static String newest(List<String> changes) {
        boolean stands = false;
        long last = 0;
        for (String change : changes) {
            long revision = Long.parseLong(JsonLines.pick(change, "revision"));
            assertThat(revision).as("%s", changes).isIn(last + 1, stands ? last + 1 : 1);
            assertThat(JsonLines.pick(change, "change").equals("insert"))
                    .as("%s", changes)
                    .isEqualTo(!stands);
            stands = !JsonLines.pick(change, "change").equals("delete");
            last = revision;
        }
        return changes.get(changes.size() - 1);
    }
}
