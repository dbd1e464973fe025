package dev.weir.bench;

import java.time.Duration;
import java.util.List;

/**
 * A question, the input that it is asked of, and who answers it.
 *
 * @param size the window's size, gap or join bound
 * @param slowPeers contenders that read a quarter as many events, which takes them as long
 * @param checked the result columns that go into the checksum
 */
record Workload(
        String name,
        Kind kind,
        int events,
        int keys,
        Duration size,
        List<String> checked,
        List<String> contenders,
        List<String> slowPeers) {

    enum Kind {
        TUMBLING,
        SLIDING,
        SESSION,
        RUNNING,
        JOIN,
        /** A lookup, a condition and expressions before a tumbling window. */
        ENRICHED
    }

    static final int SLOW_DIVISOR = 4;
    static final int SLIDES = 12;
    static final Duration WAIT = Duration.ofSeconds(5);

    private static final List<String> WINDOW = List.of("key", "window_end", "n", "total");
    private static final Duration MINUTE = Duration.ofMinutes(1);

    static final List<Workload> ALL =
            List.of(
                    new Workload(
                            "tumbling",
                            Kind.TUMBLING,
                            24_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "datastream-tuned", "duckdb", "parse-only"),
                            List.of("datastream", "sql-tuned")),
                    new Workload(
                            "tumbling-csv",
                            Kind.TUMBLING,
                            20_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "datastream-tuned", "duckdb"),
                            List.of()),
                    new Workload(
                            "tumbling-parquet",
                            Kind.TUMBLING,
                            20_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "duckdb"),
                            List.of("sql-tuned")),
                    new Workload(
                            "tumbling-avro",
                            Kind.TUMBLING,
                            16_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir"),
                            List.of("sql-tuned")),
                    new Workload(
                            "tumbling-kafka",
                            Kind.TUMBLING,
                            12_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream", "kafka-streams")),
                    new Workload(
                            "tumbling-many-keys",
                            Kind.TUMBLING,
                            4_800_000,
                            1_000_000,
                            MINUTE.multipliedBy(10),
                            WINDOW,
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream", "sql-tuned")),
                    new Workload(
                            "sliding",
                            Kind.SLIDING,
                            4_000_000,
                            10_000,
                            MINUTE.multipliedBy(2),
                            WINDOW,
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream", "sql-tuned")),
                    new Workload(
                            "running",
                            Kind.RUNNING,
                            8_000_000,
                            10_000,
                            MINUTE,
                            List.of("key", "n", "total"),
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream")),
                    new Workload(
                            "join",
                            Kind.JOIN,
                            1_600_000,
                            10_000,
                            MINUTE,
                            List.of("id", "key", "amount", "paid"),
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream", "sql-tuned")),
                    new Workload(
                            "sessions",
                            Kind.SESSION,
                            2_000_000,
                            10_000,
                            Duration.ofSeconds(30),
                            WINDOW,
                            List.of("weir", "datastream-tuned"),
                            List.of("datastream")),
                    new Workload(
                            "enriched",
                            Kind.ENRICHED,
                            8_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "datastream-tuned"),
                            List.of()),
                    new Workload(
                            "sql-catalog",
                            Kind.TUMBLING,
                            16_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir"),
                            List.of("sql-tuned")),
                    new Workload(
                            "sql-function",
                            Kind.TUMBLING,
                            3_000_000,
                            10_000,
                            MINUTE,
                            WINDOW,
                            List.of("weir", "sql-tuned"),
                            List.of()));

    static Workload named(String name) {
        return ALL.stream()
                .filter(workload -> workload.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    boolean onKafka() {
        return name.endsWith("-kafka") || isAvro();
    }

    boolean isAvro() {
        return name.endsWith("-avro");
    }

    boolean isCsv() {
        return name.endsWith("-csv");
    }

    String fileName() {
        return isParquet() ? "events.parquet" : isCsv() ? "events.csv" : "events.jsonl";
    }

    boolean isParquet() {
        return name.endsWith("-parquet");
    }

    Workload withEvents(int count) {
        return new Workload(name, kind, count, keys, size, checked, contenders, slowPeers);
    }

    int eventsOf(String contender) {
        return slowPeers.contains(contender) ? events / SLOW_DIVISOR : events;
    }

    Duration slide() {
        return size.dividedBy(SLIDES);
    }
}
