package dev.weir.connector.jdbc;

import dev.weir.core.row.Change;
import dev.weir.core.row.Column;
import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Schema;
import dev.weir.format.OutputSchema;
import dev.weir.runtime.Delivery;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each key's newest row in batches, a transaction each. A row that the table refuses stops
 * no other.
 */
final class UpsertWriter implements Delivery.Session {
    private static final int BATCH_ROWS = 1000;

    /**
     * The SQLSTATE classes that blame a row: its data, a constraint, a view's check, its size, a
     * trigger.
     */
    private static final String ROW_FAULT = "(22|23|44|54|P0)...";

    private static final String NO_RIGHT = "42501";

    private final Statements statements;
    private final OutputSchema output;
    private final Schema columns;
    private final Schema keys;
    private final ZoneId zone;
    private final Delivery.Outcome outcome;
    private final Connection connection;
    private final KeyCheck keyCheck;
    private final Map<Key, Event> batch = new LinkedHashMap<>();

    /**
     * Revisions that a newer one of the batch has replaced. They are tried too if the batch fails.
     */
    private final Map<Key, List<Event>> replaced = new HashMap<>();

    UpsertWriter(Statements statements, ZoneId zone, Delivery.Outcome outcome) throws IOException {
        this.statements = statements;
        this.output = statements.output();
        this.columns = statements.columns();
        this.keys = output.keySchema();
        this.zone = zone;
        this.outcome = outcome;
        try {
            connection = statements.table().dataSource().getConnection();
            try (Statement setUp = connection.createStatement()) {
                setUp.execute(SqlTable.setZone(zone));
                connection.setAutoCommit(false);
                createIfMissing(connection, statements);
                keyCheck = new KeyCheck(statements, zone, connection);
                connection.commit();
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Under a lock, since every subtask tries at once. */
    static void createIfMissing(Connection connection, Statements statements) throws SQLException {
        try (PreparedStatement lock =
                        connection.prepareStatement("SELECT pg_advisory_xact_lock(hashtext(?))");
                PreparedStatement find =
                        connection.prepareStatement(
                                "SELECT 1 FROM pg_class WHERE oid = to_regclass(?)");
                PreparedStatement create = connection.prepareStatement(statements.create())) {
            lock.setString(1, statements.table().quotedName());
            lock.execute();
            find.setString(1, statements.table().quotedName());
            try (ResultSet found = find.executeQuery()) {
                if (!found.next()) {
                    create.execute();
                } else if (statements.grows()) {
                    addMissingColumns(connection, statements);
                }
            }
        }
    }

    /** Only to a table of Weir's own, which is known by its constraint. */
    private static void addMissingColumns(Connection connection, Statements statements)
            throws SQLException {
        try (PreparedStatement own =
                        connection.prepareStatement(
                                "SELECT 1 FROM pg_index WHERE indrelid = to_regclass(?) AND pg_get_indexdef(indexrelid) LIKE '%NULLS NOT DISTINCT%'");
                Statement alter = connection.createStatement()) {
            own.setString(1, statements.table().quotedName());
            try (ResultSet found = own.executeQuery()) {
                if (!found.next()) {
                    return;
                }
            }
            Set<String> present = statements.table().types(connection).keySet();
            for (Column column : statements.columns().columns()) {
                if (!present.contains(column.name())) {
                    alter.execute(statements.add(column));
                }
            }
        }
    }

    @Override
    public void offer(Event row) throws IOException {
        Key key = new Key(output.keyOf(row));
        Event older = batch.put(key, row);
        if (older != null) {
            replaced.computeIfAbsent(key, unused -> new ArrayList<>()).add(older);
        }
        if (batch.size() >= BATCH_ROWS
                || replaced.getOrDefault(key, List.of()).size() >= BATCH_ROWS) {
            flush();
        }
    }

    @Override
    public void flush() throws IOException {
        if (batch.isEmpty()) {
            return;
        }
        try (Statement start = connection.createStatement()) {
            // A deferred constraint would fail the commit, where no row can be blamed.
            start.execute("SET CONSTRAINTS ALL IMMEDIATE");
            if (attempt(batch) != null) {
                for (Map.Entry<Key, Event> entry : batch.entrySet()) {
                    writeAlone(entry.getKey(), entry.getValue());
                }
            }
            connection.commit();
            batch.clear();
            replaced.clear();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void writeAlone(Key key, Event newest) throws SQLException {
        for (Event row :
                Stream.concat(replaced.getOrDefault(key, List.of()).stream(), Stream.of(newest))
                        .toList()) {
            String problem = attempt(Map.of(key, row));
            if (problem != null) {
                outcome.refuse(
                        row,
                        row.change() == Change.UPDATE ? problem + withdraw(key, row) : problem);
            }
        }
    }

    /** Deletes the revision before a refused one. Gives what there is to add to the reason. */
    private String withdraw(Key key, Event refused) throws SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            attempt(Map.of(key, refused.withdrawn(refused.values())));
            return "";
        } catch (SQLException e) {
            if (!NO_RIGHT.equals(e.getSQLState())) {
                throw e;
            }
            connection.rollback(before);
            return "; an older revision still stands, since the role may not DELETE";
        }
    }

    /** Writes all of the rows, or none and says why. */
    private @Nullable String attempt(Map<Key, Event> rows) throws SQLException {
        Savepoint before = connection.setSavepoint();
        String problem;
        try {
            problem = write(rows);
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).matches(ROW_FAULT)) {
                throw e;
            }
            problem = SqlTable.firstLine(e.getNextException() != null ? e.getNextException() : e);
        }
        if (problem != null) {
            connection.rollback(before);
        }
        connection.releaseSavepoint(before);
        return problem;
    }

    private @Nullable String write(Map<Key, Event> rows) throws SQLException {
        try (PreparedStatement upsert = connection.prepareStatement(statements.upsert())) {
            for (Map.Entry<Key, Event> entry : rows.entrySet()) {
                @Nullable Object[] key = entry.getKey().values();
                Event row = entry.getValue();
                String problem = keyCheck.problem(key);
                if (problem != null) {
                    return problem;
                } else if (row.change().removes()) {
                    execute(statements.delete(key), null, key);
                } else if (!entry.getKey().hasNull()
                        || execute(statements.update(key), row, key) == 0) {
                    bind(upsert, row, key);
                    upsert.addBatch();
                }
            }
            upsert.executeBatch();
            return null;
        }
    }

    /** Runs a statement that takes a row, if there is one, and then a key. */
    private int execute(String sql, @Nullable Event row, @Nullable Object[] key)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            int parameter = row == null ? 0 : bind(statement, row, key);
            for (int i = 0; i < key.length; i++) {
                if (key[i] != null) {
                    SqlTable.bind(statement, ++parameter, key[i], keys.type(i), zone);
                }
            }
            return statement.executeUpdate();
        }
    }

    private int bind(PreparedStatement statement, Event row, @Nullable Object[] key)
            throws SQLException {
        @Nullable Object[] values = output.valuesOf(row);
        for (int i = 0; i < columns.size(); i++) {
            SqlTable.bind(
                    statement,
                    i + 1,
                    i < values.length ? values[i] : key[0],
                    columns.type(i),
                    zone);
        }
        return columns.size();
    }

    private IOException failure(SQLException cause) {
        return new IOException("writing to " + statements.table().identity() + " failed", cause);
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
