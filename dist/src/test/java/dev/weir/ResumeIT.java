package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testkit.JsonLines;
import dev.weir.testkit.Processes;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir run --state} after {@code kill -9} and after a clean stop. */
class ResumeIT {

    private static final int ROWS = 1_500_000;

    @TempDir Path scratch;

    @Test
    void theSameCommandResumesAndEveryRowCountsOnce() throws Exception {
        try (Writer rows = Files.newBufferedWriter(scratch.resolve("rows.csv"))) {
            rows.write("k,at\n");
            for (int i = 0; i < ROWS; i++) {
                long seconds = 1_700_000_000L + i - (i % 1000 == 500 ? 400 : 0);
                rows.write(i % 1000 == 999 ? "torn\n" : i % 50 + "," + seconds + "\n");
            }
        }
        Files.writeString(
                scratch.resolve("job.yaml"),
                """
                inputs: {rows: {file: rows.csv, columns: {k: INT, at: TIMESTAMP}, time: at, watermark-wait: 1 s}}
                steps: [window: {type: tumbling, size: 5 min, key: k, aggregates: {n: count()}}]
                flink: {execution.checkpointing.interval: 200 ms, execution.checkpointing.dir: 'file:///of/a/cluster'}
                """);
        Object[] command = {Launch.WEIR, "run", "job.yaml", "--out", "out", "--state", "state"};
        Path results = scratch.resolve("out/results");

        Launch killed = Launch.start(scratch, Map.of(), command);
        await().atMost(Cluster.PATIENCE).until(() -> !JsonLines.lines(results).isEmpty());
        Processes.kill(killed.process());
        int before = JsonLines.lines(results).size();

        Launch stopped = Launch.start(scratch, Map.of(), command);
        await().atMost(Cluster.PATIENCE)
                .until(
                        () ->
                                Files.readString(stopped.log()).contains("Resuming")
                                        && JsonLines.lines(results).size() > before);
        stopped.process().destroy();
        assertThat(stopped.expect(130)).contains("The same command resumes");
        assertThat(Launch.start(scratch, Map.of(), Launch.WEIR, "state", "state").expect(0))
                .contains("n=");

        assertThat(Launch.start(scratch, Map.of(), command).expect(0)).contains("Resuming from");
        assertThat(
                        JsonLines.pick(
                                Files.readString(scratch.resolve("out/summary.json")),
                                "inputs.rows.read",
                                "inputs.rows.used",
                                "inputs.rows.late",
                                "inputs.rows.rejected"))
                .isEqualTo("1500000,1497000,1500,1500");
        assertThat(
                        JsonLines.lines(results).stream()
                                .mapToLong(line -> Long.parseLong(JsonLines.pick(line, "n")))
                                .sum())
                .isEqualTo(1_497_000);
        assertThat(JsonLines.lines(scratch.resolve("out/late")))
                .hasSize(1500)
                .doesNotHaveDuplicates();
        assertThat(Launch.start(scratch, Map.of(), command).expect(0)).contains("already finished");
        Object[] other = {
            Launch.WEIR, "run", "job.yaml", "--state", "state", "--set", "steps.0.window.size=7h"
        };
        assertThat(Launch.start(scratch, Map.of(), other).expect(2)).contains("other settings");
    }
}
