package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testkit.Broker;
import dev.weir.testkit.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Flink's own clients, with the jars laid out as in the Dockerfile, from Kafka to Postgres. */
class SqlClientIT {

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path scratch;

    @Test
    void theTenOClockRowEndsAt66() throws Exception {
        Broker broker = Broker.shared();
        Postgres postgres = Postgres.shared();
        postgres.sql(Files.readString(Cluster.ROOT.resolve("docker/shop.sql")));
        broker.send(
                broker.topic("orders", 1, Map.of()),
                0,
                Files.readAllLines(Cluster.ROOT.resolve("sql/data/orders.jsonl")));
        broker.topic("late_orders", 1, Map.of());
        String tables =
                Files.readString(Cluster.ROOT.resolve("sql/tables/kafka.sql"))
                        .replace("kafka:9092", broker.servers())
                        .replace("jdbc:postgresql://postgres:5432/shop", postgres.url())
                        .replace("'password' = 'weir'", "'password' = '" + Postgres.PASSWORD + "'");
        Path init =
                Files.writeString(
                        scratch.resolve("init.sql"),
                        Files.readString(Cluster.ROOT.resolve("sql/init.sql")) + tables);
        // The shipped script, with a lookup join in front of its windows.
        Path script =
                Files.writeString(
                        scratch.resolve("job.sql"),
                        """
                CREATE TEMPORARY VIEW enriched AS SELECT o.order_id, o.customer_id, o.amount, o.event_time, c.country
                FROM orders AS o LEFT JOIN customers FOR SYSTEM_TIME AS OF o.read_at AS c ON o.customer_id = c.customer_id;
                """
                                + Files.readString(Cluster.ROOT.resolve("sql/jobs/late-orders.sql"))
                                        .replace("TABLE orders", "TABLE enriched")
                                        .replace("COUNT(*)", "COUNT(country)"));

        try (Cluster cluster = new Cluster(scratch, Cluster.JOBS_JAR)) {
            String said =
                    cluster.sqlClient(
                            "-j",
                            Cluster.JOBS_JAR.resolveSibling("weir-udf.jar").toString(),
                            "-i",
                            init.toString(),
                            "-f",
                            script.toString());
            assertThat(said).doesNotContain("[ERROR]").contains("Job ID");
            await().atMost(Cluster.PATIENCE)
                    .untilAsserted(
                            () ->
                                    assertThat(
                                                    postgres.sql(
                                                            "SELECT window_start, orders, revenue, revision FROM revenue ORDER BY 1"))
                                            .containsExactly(
                                                    "2026-01-22 10:00:00,3,66.00,2",
                                                    "2026-01-22 10:05:00,2,65.00,1"));

            // The submitted jar's classes are now on the cluster twice.
            Path live =
                    Files.writeString(
                            scratch.resolve("revenue.yaml"),
                            Files.readString(Cluster.ROOT.resolve("docker/revenue.yaml"))
                                    .replace("kafka:9092", broker.servers())
                                    .replace("jdbc:postgresql://postgres:5432/shop", postgres.url())
                                    .replace("${PGPASSWORD}", Postgres.PASSWORD));
            assertThat(cluster.flink("run", "-d", Cluster.JOBS_JAR.toString(), live.toString()))
                    .contains("JobID");
            String revenue = "SELECT sum(revenue) FROM revenue_by_country";
            await().atMost(Cluster.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(postgres.sql(revenue)).containsExactly("131.00"));

            // The same cluster runs a job file to its end, and refuses a wrong one without a trace.
            String job = Cluster.ROOT.resolve("conf/jobs/balances.yaml").toString();
            assertThat(
                            cluster.flink(
                                    "run",
                                    Cluster.JOBS_JAR.toString(),
                                    job.replace("balances", "large-orders")))
                    .contains("\"read\":7,\"used\":6,\"filtered\":1");
            assertThat(
                            cluster.flink(
                                    "run",
                                    Cluster.JOBS_JAR.toString(),
                                    job,
                                    "--set",
                                    "steps.1.running.tll=1h"))
                    .contains("did you mean 'ttl'?")
                    .doesNotContain("\tat ");
        }
    }
}
