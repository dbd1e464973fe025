package dev.weir.table.sql;

import static java.util.stream.Collectors.joining;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Executes statements one after another, each to its end, as the SQL client does with a file. */
public final class SqlSession {

    /** Receives a query's rows as text. */
    public interface Rows {
        void start(Schema columns);

        void add(@Nullable Object[] row);
    }

    private static final Pattern SET =
            Pattern.compile("(?is)SET\\s+'((?:[^']|'')*+)'\\s*=\\s*'((?:[^']|'')*+)'");
    private static final Pattern RESET = Pattern.compile("(?is)RESET\\s+'([^']*)'");
    private static final Pattern SAMPLE_PATH =
            Pattern.compile("(?<='(?:path|file|job)' = ')(?=sql/data/|conf/jobs/)");
    private static final Pattern DECLARATION =
            Pattern.compile(
                    "(?i)CREATE\\s+(?:OR\\s+REPLACE\\s+)?(?:TEMPORARY\\s+)?(?:TABLE|VIEW)\\s+(?:IF\\s+NOT\\s+EXISTS\\s+)?(?:[\\w`]+\\.)*`?(\\w+)");

    private final Set<String> samples = new HashSet<>();
    private final TableEnvironment tables;
    private final Path home;

    /**
     * Paths under {@code sql/data/} and {@code conf/jobs/} are found in {@code home}, whatever the
     * working folder.
     */
    public SqlSession(Configuration options, Path home) {
        this.tables = TableEnvironment.create(options);
        this.home = home;
    }

    /** Each table so far gives way to a later one of its name, which it would otherwise hide. */
    public void treatTablesAsSamples() {
        Collections.addAll(samples, tables.listTemporaryTables());
    }

    public void execute(Script.Statement statement, Rows rows) throws Exception {
        Matcher set = SET.matcher(statement.sql());
        Matcher reset = RESET.matcher(statement.sql());
        if (set.matches()) {
            tables.getConfig()
                    .set(set.group(1).replace("''", "'"), set.group(2).replace("''", "'"));
        } else if (reset.matches()) {
            tables.getConfig().getConfiguration().removeKey(reset.group(1));
        } else {
            dropSampleDeclaredBy(statement.sql());
            TableResult result = submit(statement.sql());
            if (statement
                    .sql()
                    .matches("(?is)(SELECT|WITH|VALUES|TABLE|SHOW|DESC|EXPLAIN|\\().*")) {
                show(result, rows);
            } else {
                result.await();
            }
        }
    }

    private void dropSampleDeclaredBy(String sql) {
        Matcher declared = DECLARATION.matcher(sql);
        if (declared.lookingAt()
                && samples.contains(declared.group(1))
                && tables.dropTemporaryTable("`" + declared.group(1) + "`")) {
            samples.remove(declared.group(1));
        }
    }

    private TableResult submit(String sql) {
        FunctionCalls calls = new FunctionCalls(tables, sql);
        calls.checkNames();
        String folder = Matcher.quoteReplacement(home.toString().replace("'", "''") + "/");
        try {
            return tables.executeSql(SAMPLE_PATH.matcher(sql).replaceAll(folder));
        } catch (ValidationException e) {
            throw calls.explain(e);
        }
    }

    private static void show(TableResult result, Rows rows) throws Exception {
        Schema columns = Schema.of().plus("op", Type.STRING);
        for (String name : result.getResolvedSchema().getColumnNames()) {
            columns = columns.plus(name, Type.STRING);
        }
        rows.start(columns);
        try (CloseableIterator<Row> iterator = result.collect()) {
            iterator.forEachRemaining(
                    row ->
                            rows.add(
                                    Stream.concat(
                                                    Stream.of(row.getKind().shortString()),
                                                    IntStream.range(0, row.getArity())
                                                            .mapToObj(i -> text(row.getField(i))))
                                            .toArray()));
        }
    }

    private static String text(@Nullable Object value) {
        if (value instanceof Object[] list) {
            return Arrays.stream(list).map(SqlSession::text).collect(joining(", ", "[", "]"));
        }
        if (value instanceof Row row) {
            return IntStream.range(0, row.getArity())
                    .mapToObj(i -> text(row.getField(i)))
                    .collect(joining(", ", "(", ")"));
        }
        return value instanceof BigDecimal decimal
                ? decimal.toPlainString()
                : String.valueOf(value);
    }
}
