package dev.weir.connector.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.connector.Origin;
import dev.weir.core.row.Positions;
import dev.weir.core.row.Type;
import dev.weir.core.row.Values;
import dev.weir.core.text.BadValue;
import dev.weir.format.json.JsonRows;
import dev.weir.jobfile.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** A Postgres table and how to reach it. Names are always quoted, and values always bound. */
public record SqlTable(String url, String name, @Nullable String user, @Nullable String password)
        implements Origin, Positions {

    public static final List<String> KEYS = List.of("url", "table", "user", "password");

    private static final int CONNECT_SECONDS = 10;
    private static final int ANSWER_SECONDS = 120;

    /**
     * Held so that its level stays set: the driver logs a URL that it cannot read, password and
     * all.
     */
    private static final java.util.logging.Logger DRIVER_LOG =
            java.util.logging.Logger.getLogger("org.postgresql");

    public static SqlTable parse(Value jdbc) {
        DRIVER_LOG.setLevel(java.util.logging.Level.OFF);
        jdbc.allow(KEYS);
        Value url = jdbc.require("url", "write one like jdbc:postgresql://localhost:5432/shop");
        if (!new org.postgresql.Driver().acceptsURL(url.text()) || url.text().matches("[^?]*@.*")) {
            url.fail(
                    "write one like jdbc:postgresql://localhost:5432/shop, with the user and password as settings of their own");
        }
        return new SqlTable(
                url.text(),
                jdbc.require("table", "write its name, or schema.name").text(),
                jdbc.get("user").textOrNull(),
                jdbc.get("password").textOrNull());
    }

    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setLoginTimeout(CONNECT_SECONDS);
        source.setSocketTimeout(ANSWER_SECONDS);
        source.setApplicationName("weir");
        source.setBinaryTransfer(false);
        source.setUrl(url);
        if (user != null) {
            source.setUser(user);
        }
        if (password != null) {
            source.setPassword(password);
        }
        return source;
    }

    /** Checks that the table can be reached and has these columns. */
    public void probe(List<String> columns) throws BadValue {
        try (Connection connection = dataSource().getConnection()) {
            requireColumns(connection, columns);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    void requireColumns(Connection connection, List<String> wanted) throws SQLException, BadValue {
        try (PreparedStatement query =
                        connection.prepareStatement("SELECT * FROM " + quotedName() + " LIMIT 0");
                ResultSet none = query.executeQuery()) {
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                columns.add(none.getMetaData().getColumnName(i));
            }
            List<String> missing =
                    wanted.stream().filter(column -> !columns.contains(column)).toList();
            if (!missing.isEmpty()) {
                throw new BadValue(
                        identity()
                                + " has no column "
                                + String.join(", ", missing)
                                + "; it has: "
                                + String.join(", ", columns));
            }
        }
    }

    BadValue explain(SQLException error) {
        return new BadValue(
                "cannot use "
                        + identity()
                        + " at "
                        + url.replaceFirst("\\?.*", "")
                        + ": "
                        + String.valueOf(error.getMessage()).lines().findFirst().orElse(""));
    }

    public String quotedName() {
        return Arrays.stream(name.split("\\.", 2)).map(SqlTable::quote).collect(joining("."));
    }

    public static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Binds a value as text without a type, which the server reads as the column's own type. */
    public static void bind(
            PreparedStatement statement, int index, @Nullable Object value, Type type, ZoneId zone)
            throws SQLException {
        String text =
                value == null
                        ? null
                        : value instanceof List
                                ? JsonRows.text(value, type, zone)
                                : Values.text(value, type, zone);
        // Postgres cannot store the character zero.
        statement.setObject(
                index, text == null ? null : text.replace('\0', '\ufffd'), java.sql.Types.OTHER);
    }

    @Override
    public String identity() {
        return "the table " + name;
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public String of(int partition, long offset) {
        return name;
    }

    @Override
    public String toString() {
        return identity();
    }
}
