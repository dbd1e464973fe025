package dev.weir.compose;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A seeded job file, and each of its streams as a batch query. Every stream has the columns {@code
 * k} and {@code v}; in SQL it also has its rows' time, {@code t}, in milliseconds.
 */
final class RandomPipeline {
    static final int ROWS = 400;

    /** The most by which a row is behind the newest of its file, in ms. */
    private static final int DISORDER = 40;

    /** What a stream is, and the columns of its key. */
    enum Kind {
        /** Rows in the order of their file. */
        READ(),
        DERIVED(),
        WINDOWS("k", "window_start", "window_end"),
        TABLE("k");

        final List<String> key;

        Kind(String... key) {
            this.key = List.of(key);
        }

        List<String> columns() {
            return key.isEmpty()
                    ? List.of("k", "v")
                    : Stream.concat(key.stream(), Stream.of("v")).toList();
        }
    }

    record Relation(String name, Kind kind) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** The statements that make a table of each stream. */
    final List<String> sql = new ArrayList<>();

    final List<Relation> written = new ArrayList<>();

    private final Random random;
    private final StringBuilder streams = new StringBuilder();
    private final List<Relation> relations = new ArrayList<>();
    private final Path folder;

    RandomPipeline(long seed, Path folder) throws IOException {
        this.random = new Random(seed);
        this.folder = folder;
        for (String input : List.of("a", "b", "c")) {
            writeEvents(input);
        }
        Files.writeString(folder.resolve("weights.csv"), "k,w\n0,5\n1,\n3,2\n");
        sql.add("CREATE TABLE weights AS FROM '" + folder.resolve("weights.csv") + "'");
        for (String input : List.of("a", "b")) {
            add(Kind.READ, input, "select: [k, v]", "SELECT k, v, t FROM " + input);
        }
        // This input has no wait, so its windows are revised, and are right only by their lateness.
        window(new Relation("c", Kind.READ), DISORDER);
        while (relations.size() < 11) {
            addAny();
        }
        relations.stream()
                .filter(relation -> random.nextBoolean() || !isRead(relation))
                .forEach(written::add);
    }

    private boolean isRead(Relation relation) {
        return Pattern.compile("(from|with): [^:]*\\b" + relation + "\\b").matcher(streams).find();
    }

    private void writeEvents(String input) throws IOException {
        StringBuilder csv = new StringBuilder("k,v,t\n");
        long now = 1_000_000;
        for (int row = 0; row < ROWS; row++) {
            now += random.nextInt(20) == 0 ? random.nextInt(150) : random.nextInt(6);
            csv.append(random.nextInt(25) == 0 ? "" : random.nextInt(5))
                    .append(',')
                    .append(random.nextInt(20))
                    .append(',')
                    .append(now - (random.nextInt(3) == 0 ? random.nextInt(DISORDER) : 0))
                    .append('\n');
        }
        sql.add(
                "CREATE TABLE "
                        + input
                        + " AS FROM '"
                        + Files.writeString(folder.resolve(input + ".csv"), csv)
                        + "'");
    }

    String yaml() {
        String input =
                "  %s: {file: %1$s.csv, time: t, watermark-wait: %d ms, columns: {k: BIGINT, v: BIGINT, t: {type: TIMESTAMP, format: epoch-millis}}}\n";
        return "inputs:\n"
                + input.formatted("a", DISORDER)
                + input.formatted("b", 2 * DISORDER)
                + input.formatted("c", 0)
                + "  weights: {file: weights.csv, columns: {k: BIGINT, w: BIGINT}}\nstreams:\n"
                + streams
                + "outputs:\n"
                + Stream.concat(written.stream().map(Relation::name), Stream.of("late", "rejected"))
                        .map(name -> "  %s: {file: out/%1$s}\n".formatted(name))
                        .collect(joining());
    }

    private void addAny() {
        Relation from = pick(relation -> true);
        Relation events = pick(relation -> relation.kind != Kind.TABLE);
        Relation other = pick(relation -> relation.kind != Kind.TABLE);
        switch (random.nextInt(16)) {
            case 0 ->
                    add(
                            from.kind,
                            from,
                            "where: 'MOD(v, 3) <> 1'",
                            "FROM %s WHERE v %% 3 <> 1".formatted(from));
            case 1 -> lookup(from);
            case 2, 3 -> window(events, oneOf(0, 0, 25));
            case 4, 5 -> join(events, other);
            case 6 -> union(events, other);
            case 10, 11 -> top(from);
            case 12, 13 -> trailing(events);
            case 14 ->
                    add(
                            events.kind == Kind.READ ? Kind.READ : Kind.DERIVED,
                            events,
                            "compute: {two: 'ARRAY[v, k]'}, unnest: {column: two, as: item}, select: [k, v: item]",
                            "SELECT k, unnest([v, k]) AS v, t FROM " + events);
            case 7 -> running(events);
            case 8 ->
                    deduplicate(
                            pick(
                                    relation ->
                                            relation.kind == Kind.DERIVED
                                                    || relation.kind == Kind.WINDOWS));
            case 9 ->
                    numbered(
                            pick(
                                    relation ->
                                            relation.kind == Kind.DERIVED
                                                    || relation.kind == Kind.WINDOWS));
            default ->
                    add(
                            from.kind,
                            from,
                            "compute: {v: 'NULLIF(v * 3 + k, 7)'}",
                            "SELECT * REPLACE (NULLIF(v * 3 + k, 7) AS v) FROM " + from);
        }
    }

    /** By the row's key, or by a value that a table's changes move from one subtask to another. */
    private void lookup(Relation from) {
        String by = oneOf("k", "MOD(v, 4)");
        add(
                from.kind,
                from,
                "compute: {j: 'CAST(%s AS BIGINT)'}, lookup: {table: weights, key: {j: k}, take: w}, compute: {v: 'v + COALESCE(w, 0)'}, select: %s"
                        .formatted(by, from.kind.columns()),
                "SELECT r.* REPLACE (v + COALESCE(w, 0) AS v) FROM %s r LEFT JOIN (SELECT k AS j, w FROM weights) ON j = %s"
                        .formatted(from, by));
    }

    private void window(Relation from, int lateness) {
        int step = oneOf(10, 30, 100);
        String type = oneOf("tumbling", "sliding", "cumulating", "session");
        String function =
                oneOf(
                        "count(v)",
                        "max(v)",
                        "min(v)",
                        "sum(v)",
                        "count_distinct(v)",
                        "sum(v * 2 + k) FILTER (WHERE v > 2)",
                        "percentile(v, 0.5)");
        int offset = oneOf(0, 0, 7);
        String grid =
                type.equals("session")
                        ? ""
                        : ", offset: " + offset + oneOf("", "", ", emit-every: 20");
        String lengths =
                switch (type) {
                    case "tumbling" -> "size: " + step;
                    case "sliding" -> "size: " + 3 * step + ", slide: " + step;
                    case "cumulating" -> "size: " + 3 * step + ", step: " + step;
                    default -> "gap: " + step;
                };
        String assigned =
                switch (type) {
                    case "tumbling" ->
                            "SELECT k, v, (t - $O) // $S * $S + $O AS window_start, window_start + $S AS window_end FROM $R";
                    case "sliding" ->
                            "SELECT k, v, ((t - $O) // $S - i) * $S + $O AS window_start, window_start + 3 * $S AS window_end FROM $R, range(3) r(i)";
                    case "cumulating" ->
                            """
                SELECT k, v, (t - $O) // (3 * $S) * 3 * $S + $O AS window_start, window_start + i * $S AS window_end
                FROM $R, range(1, 4) r(i) WHERE t < window_end""";
                    default ->
                            """
                SELECT k, v, min(t) OVER s AS window_start, max(t) OVER s + $S AS window_end FROM (
                  SELECT *, sum(opens) OVER (PARTITION BY k ORDER BY t) AS number FROM (
                    SELECT *, COALESCE(t - lag(t) OVER (PARTITION BY k ORDER BY t) > $S, true)::INT AS opens FROM $R))
                WINDOW s AS (PARTITION BY k, number)""";
                };
        add(
                Kind.WINDOWS,
                from,
                "window: {type: %s, %s, allowed-lateness: %d, key: k, aggregates: {v: '%s'}}%s"
                        .formatted(type, lengths + grid, lateness, function, cast(function)),
                "SELECT k, window_start, window_end, (%s)::BIGINT AS v, window_end - %d AS t FROM (%s) GROUP BY k, window_start, window_end"
                        .formatted(
                                inSql(function),
                                type.equals("session") ? 0 : 1,
                                assigned.replace("$O", "" + offset)
                                        .replace("$S", "" + step)
                                        .replace("$R", "(SELECT k, v, t FROM " + from + ")")));
    }

    private static String cast(String function) {
        return function.startsWith("sum") ? ", compute: {v: CAST(v AS BIGINT)}" : "";
    }

    private static String inSql(String function) {
        return function.replace("count_distinct(", "count(DISTINCT ")
                .replace("percentile", "quantile_disc");
    }

    private void join(Relation left, Relation right) {
        if (left.equals(right)) {
            return;
        }
        int lower = oneOf(-12, 0, 5);
        int upper = lower + oneOf(0, 8, 20);
        String type = oneOf("inner", "left", "right", "full");
        String time = oneOf("left", "latest");
        boolean conditional = random.nextInt(3) == 0;
        String latest =
                "CASE WHEN r.t IS NULL THEN l.t + %d WHEN l.t IS NULL THEN r.t + %d ELSE greatest(l.t, r.t) END"
                        .formatted(Math.max(0, upper), Math.max(0, -lower));
        add(
                Kind.DERIVED,
                left,
                ("join: {with: %s, key: k, between: [%d, %d], type: %s, time: %s, allowed-lateness: %d"
                                + (conditional ? ", where: " + left + "_v <= " + right + "_v" : "")
                                + "},"
                                + " select: [k, v: 'CAST(MOD(COALESCE(%s_v, 1) + 2 * COALESCE(%1$s_v, 2), 50) AS BIGINT)']")
                        .formatted(right, lower, upper, type, time, oneOf(0, 15), left),
                ("SELECT COALESCE(l.k, r.k) AS k, (COALESCE(l.v, 1) + 2 * COALESCE(r.v, 2)) %% 50 AS v, %s AS t"
                                + " FROM %s l %s JOIN %s r ON l.k = r.k AND r.t - l.t BETWEEN %d AND %d"
                                + (conditional ? " AND l.v <= r.v" : ""))
                        .formatted(
                                time.equals("left") ? "COALESCE(l.t, r.t)" : latest,
                                left,
                                type,
                                right,
                                lower,
                                upper));
    }

    private void union(Relation first, Relation second) {
        if (!first.equals(second)) {
            add(
                    Kind.DERIVED,
                    List.of(first, second),
                    "select: [k, v]",
                    "SELECT k, v, t FROM %s UNION ALL SELECT k, v, t FROM %s"
                            .formatted(first, second));
        }
    }

    /** The rank becomes the key. Rows that tie are alike, so any of them will do. */
    private void top(Relation from) {
        boolean windows = from.kind == Kind.WINDOWS;
        String bounds = windows ? "window_start, window_end, " : "";
        add(
                windows ? Kind.WINDOWS : Kind.TABLE,
                from,
                "top: {n: 3, by: [v desc, k]%s}, select: [k: rank, %sv: 'v * 10 + COALESCE(k, 9)']"
                        .formatted(from.kind.key.isEmpty() ? ", ttl: forever" : "", bounds),
                "SELECT place AS k, %sv * 10 + COALESCE(k, 9) AS v%s FROM (SELECT *, row_number() OVER (%s ORDER BY v DESC NULLS LAST, k NULLS LAST) AS place FROM %s) WHERE place <= 3"
                        .formatted(
                                bounds,
                                windows ? ", t" : "",
                                windows ? "PARTITION BY window_start, window_end" : "",
                                from));
    }

    private void trailing(Relation from) {
        String function =
                oneOf("count(v)", "max(v)", "sum(v) FILTER (WHERE v > 3)", "count_distinct(v)");
        int over = oneOf(5, 300);
        add(
                Kind.DERIVED,
                from,
                "trailing: {key: k, over: %d, aggregates: {w: %s}}, select: [k, v: CAST(w AS BIGINT)]"
                        .formatted(over, function),
                "SELECT k, (%s OVER (PARTITION BY k ORDER BY t RANGE %d PRECEDING))::BIGINT AS v, t FROM %s"
                        .formatted(inSql(function), over, from));
    }

    private void running(Relation from) {
        String function = oneOf("count(v)", "max(v)", "sum(v)", "count_distinct(v)");
        add(
                Kind.TABLE,
                from,
                "running: {key: k, ttl: forever, %saggregates: {v: %s}}%s"
                        .formatted(
                                oneOf("", "emit-every: 50, ", "order: event-time, "),
                                function,
                                cast(function)),
                "SELECT k, %s::BIGINT AS v FROM %s GROUP BY k".formatted(inSql(function), from));
    }

    /** Derived rows come in the order of their times, so the earliest of each survives. */
    private void deduplicate(Relation from) {
        add(
                Kind.DERIVED,
                from,
                "deduplicate: {key: [k, v], within: 1 d}, select: [k, v]",
                "SELECT k, v, t FROM %s QUALIFY k IS NULL OR v IS NULL OR row_number() OVER (PARTITION BY k, v ORDER BY t) = 1"
                        .formatted(from));
    }

    /** The changes of a running count number each key's rows. */
    private void numbered(Relation from) {
        add(
                Kind.DERIVED,
                from,
                "running: {key: k, ttl: forever, aggregates: {v: count()}}, changes: {}, select: [k, v]",
                "SELECT k, row_number() OVER (PARTITION BY k ORDER BY t) AS v, t FROM " + from);
    }

    private void add(Kind kind, Object from, String steps, String query) {
        Relation relation = new Relation("s" + relations.size(), kind);
        streams.append("  %s: {from: %s, steps: [%s]}\n".formatted(relation, from, steps));
        sql.add("CREATE TABLE " + relation + " AS " + query);
        relations.add(relation);
    }

    private Relation pick(Predicate<Relation> fits) {
        List<Relation> fitting = relations.stream().filter(fits).toList();
        // Newer ones are likelier, which makes chains long.
        return fitting.get(
                Math.max(random.nextInt(fitting.size()), random.nextInt(fitting.size())));
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
