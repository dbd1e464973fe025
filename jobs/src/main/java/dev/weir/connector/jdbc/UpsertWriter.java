package dev.weir.connector.jdbc;

import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Schema;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.jspecify.annotations.Nullable;

/** Writes each key's newest row in batches, a transaction each, and always before a checkpoint. */
final class UpsertWriter implements SinkWriter<Event> {

    private static final int BATCH_ROWS = 1000;
    private static final long BATCH_MILLIS = 200;

    private final Statements statements;
    private final Schema columns;
    private final Schema keys;
    private final ZoneId zone;
    private final ProcessingTimeService clock;
    private final Connection connection;
    private final Map<Key, Event> batch = new LinkedHashMap<>();

    UpsertWriter(Statements statements, ZoneId zone, ProcessingTimeService clock)
            throws IOException {
        this.statements = statements;
        this.columns = statements.columns();
        this.keys = statements.output().keySchema();
        this.zone = zone;
        this.clock = clock;
        try {
            try (Connection setup = statements.table().dataSource().getConnection()) {
                setup.setAutoCommit(false);
                createIfMissing(setup, statements);
                setup.commit();
            }
            connection = statements.table().dataSource().getConnection();
            connection.setAutoCommit(false);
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
                }
            }
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void write(Event row, Context context) throws IOException {
        if (batch.isEmpty()) {
            clock.registerTimer(
                    clock.getCurrentProcessingTime() + BATCH_MILLIS, time -> flush(false));
        }
        batch.put(new Key(statements.output().keyOf(row)), row);
        if (batch.size() >= BATCH_ROWS) {
            flush(false);
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        if (batch.isEmpty()) {
            return;
        }
        try (PreparedStatement upsert = connection.prepareStatement(statements.upsert())) {
            for (Map.Entry<Key, Event> entry : batch.entrySet()) {
                @Nullable Object[] row = statements.output().valuesOf(entry.getValue());
                @Nullable Object[] key = entry.getKey().values();
                if (entry.getValue().change().removes()) {
                    delete(key);
                    continue;
                }
                for (int i = 0; i < columns.size(); i++) {
                    SqlTable.bind(
                            upsert,
                            i + 1,
                            i < statements.output().schema().size() ? row[i] : key[0],
                            columns.type(i),
                            zone);
                }
                upsert.addBatch();
            }
            upsert.executeBatch();
            connection.commit();
            batch.clear();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void delete(@Nullable Object[] key) throws SQLException {
        try (PreparedStatement delete = connection.prepareStatement(statements.delete(key))) {
            int parameter = 0;
            for (int i = 0; i < key.length; i++) {
                if (key[i] != null) {
                    SqlTable.bind(delete, ++parameter, key[i], keys.type(i), zone);
                }
            }
            delete.execute();
        }
    }

    private IOException failure(SQLException cause) {
        return new IOException("writing to " + statements.table().identity() + " failed", cause);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
