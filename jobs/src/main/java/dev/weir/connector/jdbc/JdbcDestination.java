package dev.weir.connector.jdbc;

import dev.weir.connector.Destination;
import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.ZoneId;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.configuration.ReadableConfig;

/** A Postgres table that is upserted by result key, so that a replay converges on the same rows. */
public record JdbcDestination(SqlTable table) implements Destination {

    private static final String NO_MATCHING_CONSTRAINT = "42P10";

    @Override
    public String identity() {
        return table.identity();
    }

    @Override
    public String guarantee() {
        return "it converges on the same rows; meanwhile a reader may see a row go back to an older revision";
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void check(ReadableConfig flink) throws BadValue {
        Destination.requireCheckpoints(flink);
    }

    @Override
    public void probe(Writing writing, boolean resuming) throws BadValue {
        Statements statements = new Statements(table, writing.output());
        try (Connection connection = table.dataSource().getConnection()) {
            // Everything is tried, and nothing is committed.
            connection.setAutoCommit(false);
            UpsertWriter.createIfMissing(connection, statements);
            table.requireColumns(connection, statements.columns().names());
            try (PreparedStatement plan =
                    connection.prepareStatement("EXPLAIN " + statements.upsert())) {
                for (int i = 1; i <= statements.columns().size(); i++) {
                    plan.setNull(i, java.sql.Types.OTHER);
                }
                plan.execute();
            }
            connection.rollback();
        } catch (SQLException e) {
            if (NO_MATCHING_CONSTRAINT.equals(e.getSQLState())) {
                throw new BadValue(
                        identity()
                                + " needs a primary key or unique constraint on "
                                + String.join(", ", writing.output().keySchema().names()));
            }
            throw table.explain(e);
        }
    }

    @Override
    public Sink<Event> sink(Writing writing) {
        Statements statements = new Statements(table, writing.output());
        ZoneId zone = writing.zone();
        return context -> new UpsertWriter(statements, zone, context.getProcessingTimeService());
    }
}
