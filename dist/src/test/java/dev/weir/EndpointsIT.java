package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testkit.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An embedded run serves Flink's web UI, and the metrics that the shipped alert rules name. */
class EndpointsIT {
    @TempDir Path scratch;

    private static String get(int port, String path) throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void bothAreServedAndAMissingReporterIsNamed() throws Exception {
        Files.createDirectory(scratch.resolve("in"));
        String job =
                "{inputs: {rows: {file: in, watch: 1 s, columns: {at: TIMESTAMP}, time: at, watermark-wait: 1 s}}, steps: [window: {type: tumbling, size: 1 h, aggregates: {n: count()}}, where: n > 0]}";
        int web = Processes.freePort();
        int metrics = Processes.freePort();
        List<String> alerted =
                Pattern.compile("flink_\\w+")
                        .matcher(
                                Files.readString(
                                        Cluster.ROOT.resolve("conf/prometheus/alerts.yml")))
                        .results()
                        .map(name -> name.group() + "{")
                        .toList();
        Launch run =
                Launch.start(
                        scratch,
                        Map.of(),
                        Launch.WEIR,
                        "run",
                        job,
                        "--web",
                        web,
                        "--metrics",
                        metrics);
        try {
            await().atMost(Cluster.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(
                            () ->
                                    assertThat(get(metrics, "/metrics"))
                                            .as(Files.readString(run.log()))
                                            .contains(alerted));
            assertThat(get(web, "/")).contains("Apache Flink");
            assertThat(
                            Launch.start(
                                            scratch,
                                            Map.of(),
                                            Launch.WEIR,
                                            "run",
                                            job,
                                            "--metrics",
                                            metrics)
                                    .expect(2))
                    .contains("choose another");
        } finally {
            Processes.kill(run.process());
        }
        assertThat(
                        Launch.start(
                                        scratch,
                                        Map.of(),
                                        Launch.WEIR,
                                        "run",
                                        job,
                                        "-D",
                                        "metrics.reporter.mine.factory.class=a.B")
                                .expect(2))
                .contains("there is no reporter a.B");
    }
}
