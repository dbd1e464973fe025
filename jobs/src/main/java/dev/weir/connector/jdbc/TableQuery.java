package dev.weir.connector.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.core.row.Key;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.TimeParser;
import dev.weir.core.text.ValueParser;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The query for one key of a database table, and the reading of its answer. */
public record TableQuery(SqlTable table, Layout layout, int[] key, int[] take)
        implements Serializable {

    private static final int TIMEOUT_SECONDS = 10;
    private static final Pattern PARAMETER = Pattern.compile("\\$(\\d+)");

    /** SQLSTATE's class for a value that the column's type cannot hold. */
    private static final String DATA_EXCEPTION = "22";

    String sql() {
        String sql =
                "SELECT "
                        + Arrays.stream(key).limit(1).mapToObj(this::column).collect(joining())
                        + Arrays.stream(take)
                                .mapToObj(index -> ", " + column(index))
                                .collect(joining())
                        + " FROM "
                        + table.quotedName()
                        + " WHERE "
                        + Arrays.stream(key)
                                .mapToObj(index -> column(index) + " = ?")
                                .collect(joining(" AND "));
        return layout.hasTime()
                ? sql
                        + " AND "
                        + column(layout.time())
                        + " <= ? ORDER BY "
                        + column(layout.time())
                        + " DESC LIMIT 1"
                : sql;
    }

    private String column(int index) {
        return SqlTable.quote(layout.fields().get(index).from());
    }

    /** The taken values of the key's last row, or null if it has none. */
    @Nullable Object @Nullable [] find(Connection connection, Key values, long time)
            throws SQLException, BadValue {
        try (PreparedStatement query = connection.prepareStatement(sql())) {
            query.setQueryTimeout(TIMEOUT_SECONDS);
            for (int i = 0; i < key.length; i++) {
                bind(query, i + 1, values.values()[i], key[i], layout.fields().get(key[i]).type());
            }
            if (layout.hasTime()) {
                bind(query, key.length + 1, time, layout.time(), Type.TIMESTAMP);
            }
            @Nullable Object[] last = null;
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    last = read(rows);
                }
            }
            return last;
        } catch (SQLException e) {
            if (e.getSQLState() != null
                    && e.getSQLState().startsWith(DATA_EXCEPTION)
                    && isAboutKey(e)) {
                return null;
            }
            throw e;
        }
    }

    /** A key that the column could never hold is a true miss. An error inside a view is not. */
    private boolean isAboutKey(SQLException error) {
        ServerErrorMessage detail =
                error instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        Matcher parameter =
                PARAMETER.matcher(detail == null ? "" : String.valueOf(detail.getWhere()));
        return parameter.find() && Integer.parseInt(parameter.group(1)) <= key.length;
    }

    /** A time is bound as a number where its column holds one. */
    private void bind(
            PreparedStatement query, int index, @Nullable Object value, int column, Type type)
            throws SQLException {
        String format = layout.fields().get(column).format();
        if (value instanceof Long millis
                && type.equals(Type.TIMESTAMP)
                && (TimeParser.EPOCH_MILLIS.equals(format)
                        || TimeParser.EPOCH_SECONDS.equals(format))) {
            query.setLong(
                    index,
                    TimeParser.EPOCH_MILLIS.equals(format) ? millis : Math.floorDiv(millis, 1000));
        } else {
            SqlTable.bind(query, index, value, type, layout.zone());
        }
    }

    private @Nullable Object[] read(ResultSet row) throws SQLException, BadValue {
        @Nullable Object[] values = new Object[take.length];
        for (int i = 0; i < take.length; i++) {
            Field field = layout.fields().get(take[i]);
            String text = row.getString(i + 2);
            try {
                values[i] =
                        text == null
                                ? null
                                : ValueParser.of(
                                                field.type(),
                                                field.format(),
                                                layout.zone(),
                                                new FormatHints(false))
                                        .parse(text);
            } catch (BadValue e) {
                throw new BadValue(
                        "in " + table.identity() + ", " + field.name() + ": " + e.reason());
            }
        }
        return values;
    }
}
