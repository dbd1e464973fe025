package dev.weir.bench;

import static java.util.stream.Collectors.joining;

import dev.weir.udf.Tumble;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;

/** Flink SQL with window functions, mini-batch and two-phase aggregation; or with WEIR_TUMBLE. */
final class SqlPeer {

    private static final String JSON =
            "'connector' = 'filesystem', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601', 'json.encode.decimal-as-plain-number' = 'true'";

    private SqlPeer() {}

    static void run(Task task, boolean weirsFunction) throws Exception {
        Map<String, String> options = task.flinkOptions();
        options.putAll(
                Map.of(
                        "table.local-time-zone",
                        "UTC",
                        "pipeline.object-reuse",
                        "true",
                        "table.exec.mini-batch.enabled",
                        "true",
                        "table.exec.mini-batch.allow-latency",
                        "1 s",
                        "table.exec.mini-batch.size",
                        "50000",
                        "table.optimizer.agg-phase-strategy",
                        "TWO_PHASE"));
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(options));
        tables.createTemporarySystemFunction("WEIR_TUMBLE", Tumble.class);
        String source =
                "CREATE TABLE %s (id BIGINT, %s, `at` TIMESTAMP_LTZ(3), WATERMARK FOR `at` AS `at` - %s) WITH (%s, 'path' = '%s/%1$s.jsonl')";
        tables.executeSql(
                source.formatted(
                        "events",
                        "`key` BIGINT, amount DECIMAL(12, 2)",
                        interval(Workload.WAIT),
                        JSON,
                        task.input()));
        tables.executeSql(
                source.formatted(
                        "payments",
                        "paid DECIMAL(12, 2)",
                        interval(Workload.WAIT),
                        JSON,
                        task.input()));
        Workload workload = task.workload();
        String size = interval(workload.size());
        String totals =
                "SELECT `key`, CAST(window_start AS TIMESTAMP_LTZ(0)) AS window_start, CAST(window_end AS TIMESTAMP_LTZ(0)) AS window_end, %s FROM %s";
        String grouped =
                totals.formatted(
                        "COUNT(*) AS n, SUM(amount) AS total",
                        "%s GROUP BY `key`, window_start, window_end");
        String query =
                switch (workload.kind()) {
                    case TUMBLING ->
                            weirsFunction
                                    ? totals.formatted(
                                            "n, total",
                                            "WEIR_TUMBLE(TABLE events PARTITION BY `key`, DESCRIPTOR(`at`), "
                                                    + size
                                                    + ", 'COUNT(*) AS n, SUM(amount) AS total')")
                                    : grouped.formatted(
                                            "TUMBLE(TABLE events, DESCRIPTOR(`at`), " + size + ")");
                    case SLIDING ->
                            grouped.formatted(
                                    "HOP(TABLE events, DESCRIPTOR(`at`), "
                                            + interval(workload.slide())
                                            + ", "
                                            + size
                                            + ")");
                    case JOIN ->
                            "SELECT e.id, e.`key`, e.amount, CAST(e.`at` AS TIMESTAMP_LTZ(3)) AS events_at, p.paid, CAST(p.`at` AS TIMESTAMP_LTZ(3)) AS payments_at"
                                    + " FROM events e JOIN payments p ON e.id = p.id AND p.`at` BETWEEN e.`at` AND e.`at` + "
                                    + size;
                    default -> throw new IllegalArgumentException(workload.name());
                };
        Table results = tables.sqlQuery(query);
        String columns =
                results.getResolvedSchema().getColumns().stream()
                        .map(column -> "`" + column.getName() + "` " + column.getDataType())
                        .collect(joining(", "));
        tables.executeSql(
                "CREATE TABLE results (%s) WITH (%s, 'path' = '%s')"
                        .formatted(columns, JSON, task.output()));
        results.executeInsert("results").await();
    }

    private static String interval(Duration duration) {
        return duration.toSecondsPart() == 0
                ? "INTERVAL '" + duration.toMinutes() + "' MINUTE"
                : "INTERVAL '" + duration.toSeconds() + "' SECOND";
    }
}
