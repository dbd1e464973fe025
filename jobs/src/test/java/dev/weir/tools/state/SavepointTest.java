package dev.weir.tools.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.plan.Reach;
import dev.weir.steps.Steps;
import dev.weir.testing.Interrupted;
import dev.weir.testing.Live;
import dev.weir.testing.Run;
import dev.weir.testkit.JsonLines;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stored savepoints keep opening. Those under resources/savepoints are never rewritten: a release
 * adds a folder of its own, with {@code -Dweir.writeSavepoints=VERSION}.
 */
class SavepointTest {

    private static final Path FIXTURES = Path.of("src/test/resources/savepoints");
    private static final String RESTORE = "execution.state-recovery.path";

    @TempDir Path scratch;

    static List<String> jobs() {
        return List.of(
                "revenue-with-updates",
                "revenue-sliding",
                "sessions",
                "customer-totals",
                "balances",
                "active-devices",
                "notifications",
                "cpu-alerts",
                "unpaid-orders",
                "revenue-by-country",
                "revenue",
                "revenue-cumulating",
                "revenue-drop-late",
                "running-total",
                "large-orders",
                "paid-orders",
                "orders-with-country");
    }

    private static String restore(String job) {
        return RESTORE + "=" + FIXTURES.resolve("0.1.0/" + job).toAbsolutePath();
    }

    private static void write(String job, Path fixture, Path scratch) throws Exception {
        int rows =
                job.equals("cpu-alerts")
                        ? 30
                        : job.startsWith("revenue") ? 5 : jobs().contains(job) ? 2 : 3;
        try (Live live =
                new Live(
                        Interrupted.inject(
                                Steps.PARSER.read(
                                        Run.readyMade(job), Map.of(), Map.of(), Reach.SERVERS),
                                rows,
                                -1),
                        Map.of("parallelism.default", "2"))) {
            Live.eventually(() -> assertThat(Interrupted.READ).hasSize(rows));
            // Half of the savepoints have bundles; in the others, the pages have aged out of them.
            live.awaitCheckpoints(jobs().indexOf(job) % 2 == 0 ? 0 : 12);
            Files.copy(
                    Path.of(URI.create(live.stopAtSavepoint(scratch))).resolve("_metadata"),
                    Files.createDirectories(fixture).resolve("_metadata"));
            Files.write(fixture.resolve("results-before.jsonl"), live.rows("results"));
        }
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void everyReleasesSavepointGoesOnAtAnotherParallelism(String job) throws Exception {
        if (System.getProperty("weir.writeSavepoints") != null
                && !Files.exists(
                        FIXTURES.resolve(System.getProperty("weir.writeSavepoints"))
                                .resolve(job))) {
            write(
                    job,
                    FIXTURES.resolve(System.getProperty("weir.writeSavepoints")).resolve(job),
                    scratch);
        }
        Run undisturbed = Run.job(Run.readyMade(job), scratch);
        assertThat(FIXTURES.toFile().listFiles()).isNotEmpty();
        for (File release : FIXTURES.toFile().listFiles()) {
            Path fixture = release.toPath().resolve(job).toAbsolutePath();
            Run resumed =
                    Run.job(Run.readyMade(job), scratch, "-p", 3, "-D", RESTORE + "=" + fixture);
            List<String> results =
                    new ArrayList<>(Files.readAllLines(fixture.resolve("results-before.jsonl")));
            results.addAll(resumed.lines("results"));
            assertThat(results).containsExactlyInAnyOrderElementsOf(undisturbed.lines("results"));
            assertThat(resumed.folder().resolve("summary.json"))
                    .hasSameTextualContentAs(undisturbed.folder().resolve("summary.json"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "best-sellers",
                "latency-percentiles",
                "card-velocity",
                "monthly-revenue",
                "order-lines",
                "overdrafts"
            })
    void aJobThatNoReleaseHadGoesOnFromItsOwnSavepoint(String job) throws Exception {
        Path fixture = scratch.resolve("fixture");
        write(job, fixture, scratch);

        List<String> results =
                new ArrayList<>(Files.readAllLines(fixture.resolve("results-before.jsonl")));
        results.addAll(
                Run.job(Run.readyMade(job), scratch, "-p", 3, "-D", RESTORE + "=" + fixture)
                        .lines("results"));

        assertThat(results)
                .containsExactlyInAnyOrderElementsOf(
                        Run.job(Run.readyMade(job), scratch).lines("results"));
        if (job.equals("card-velocity")) {
            assertThat(Run.command("state", fixture).out())
                    .contains("trailing-in-order", "a frame of");
        }
    }

    @Test
    void aNewFilterAndARenamedAggregateAreHarmless() throws Exception {
        Run run =
                Run.job(
                        Run.readyMade("revenue-with-updates"),
                        scratch,
                        "-D",
                        restore("revenue-with-updates"),
                        "--set",
                        "steps=[{where: order_id <> 161}, {window: {type: tumbling, size: 300 s, allowed-lateness: 5 min, aggregates: {n: count(), total: sum(amount)}}}]");
        assertThat(run.results("total", "revision")).containsExactly("66.00,2", "65.00,1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            steps.0.window.size=10min | window.size was 5 min and is now 10 min
            steps.0.window.key=customer_id | window.key was []
            inputs.orders.columns.amount=DOUBLE | window.aggregates was [count(), sum(amount DECIMAL(12,2))]
            steps= | the last step was window and is now rows
            """)
    void anEditThatChangesTheMeaningIsRefusedByName(String edit, String message) throws Exception {
        Run run =
                Run.job(
                        Run.readyMade("revenue-with-updates"),
                        scratch,
                        "-D",
                        restore("revenue-with-updates"),
                        "--set",
                        edit);
        assertThat(run.err()).contains(message);
        assertThat(run.status()).isEqualTo(2);
        assertThat(JsonLines.lines(run.folder().resolve("results"))).isEmpty();
    }

    @Test
    void showsAKeysBalanceAndOpenWindows() {
        Run balances = Run.command("state", FIXTURES.resolve("0.1.0/balances"), "--key", "alice");
        assertThat(balances.out())
                .as(balances.err())
                .contains("balance=70.00")
                .doesNotContain("t1");
        assertThat(Run.command("state", FIXTURES.resolve("0.1.0/revenue-with-updates")).out())
                .contains("orders=3 revenue=51.00 (sent)", "orders=2 revenue=65.00");
        assertThat(Run.command("state", scratch).err()).contains("there is no savepoint");
    }
}
