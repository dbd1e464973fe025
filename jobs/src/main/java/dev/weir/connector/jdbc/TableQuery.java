package dev.weir.connector.jdbc;

import static java.util.stream.Collectors.joining;

import dev.weir.core.row.Key;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.TimeUnits;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The query for one key of a database table, and the reading of its answer. */
public record TableQuery(SqlTable table, Layout layout, int[] key, int[] take)
        implements Serializable {

    private static final int TIMEOUT_SECONDS = 10;
    private static final Pattern PARAMETER = Pattern.compile("\\$(\\d+)");

    private static final Pattern PADDING = Pattern.compile("(?<! ) +$");

    /** SQLSTATE's class for a value that the column's type cannot hold. */
    private static final String DATA_EXCEPTION = "22";

    /** Whether Postgres orders the versions as their times go. If not, all of a key's are read. */
    private boolean ordersVersions(Map<String, String> types) {
        Field time = layout.fields().get(layout.time());
        String type = typeOf(layout.time(), types);
        return type.equals("date")
                || (time.type().equals(Type.TIMESTAMP)
                        && ((type.startsWith("timestamp") && time.zone() == null)
                                || (SqlTable.isInteger(type) && epochUnit(time) > 0)));
    }

    private String typeOf(int column, Map<String, String> types) {
        return types.getOrDefault(layout.fields().get(column).from(), "");
    }

    /** In milliseconds; 0 unless the column holds an epoch number. */
    private static long epochUnit(Field field) {
        TimeUnits unit = TimeUnits.of(field.format());
        return unit == TimeUnits.EPOCH_MILLIS ? 1 : unit == TimeUnits.EPOCH_SECONDS ? 1000 : 0;
    }

    /** The first column is the version's time, if there is one. */
    private String sql(boolean newestOnly) {
        String sql =
                "SELECT "
                        + IntStream.concat(
                                        IntStream.of(layout.hasTime() ? layout.time() : key[0]),
                                        Arrays.stream(take))
                                .mapToObj(this::column)
                                .collect(joining(", "))
                        + " FROM "
                        + table.quotedName()
                        + " WHERE "
                        + Arrays.stream(key)
                                .mapToObj(index -> column(index) + " = ?")
                                .collect(joining(" AND "));
        return newestOnly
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
    @Nullable Object @Nullable [] find(
            Connection connection, Map<String, String> types, Key values, long time)
            throws SQLException, BadValue {
        if (Arrays.stream(values.values())
                .anyMatch(value -> value instanceof String text && !SqlTable.isStorable(text))) {
            return null;
        }
        boolean newestOnly = layout.hasTime() && ordersVersions(types);
        try (PreparedStatement query = connection.prepareStatement(sql(newestOnly))) {
            query.setQueryTimeout(TIMEOUT_SECONDS);
            for (int i = 0; i < key.length; i++) {
                bindKey(query, i + 1, values.values()[i], key[i], types);
            }
            if (newestOnly) {
                bindLatest(query, time, typeOf(layout.time(), types));
            }
            @Nullable String[] last = null;
            long lastTime = Time.NONE;
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    long from =
                            layout.hasTime() && !newestOnly
                                    ? versionTime(rows.getString(1))
                                    : Time.NONE;
                    if (from <= time && from >= lastTime) {
                        last = texts(rows, types);
                        lastTime = from;
                    }
                }
            }
            return last == null ? null : parse(last);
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

    private void bindKey(
            PreparedStatement query,
            int index,
            @Nullable Object value,
            int column,
            Map<String, String> types)
            throws SQLException {
        Field field = layout.fields().get(column);
        if (value instanceof Long millis
                && field.type().equals(Type.TIMESTAMP)
                && epochUnit(field) > 0) {
            query.setLong(index, Math.floorDiv(millis, epochUnit(field)));
        } else if (value instanceof Number number
                && field.type().isNumber()
                && SqlTable.isInteger(typeOf(column, types))) {
            // Such a column reads 7, but not 7.00.
            SqlTable.bind(
                    query,
                    index,
                    new BigDecimal(number.toString()).stripTrailingZeros().toPlainString(),
                    Type.STRING,
                    layout.zone());
        } else {
            SqlTable.bind(query, index, value, field.type(), layout.zone());
        }
    }

    /** Binds the latest stored time that is read as this one or an earlier one. */
    private void bindLatest(PreparedStatement query, long time, String type) throws SQLException {
        if (SqlTable.isInteger(type)) {
            query.setLong(
                    key.length + 1,
                    Math.floorDiv(time, epochUnit(layout.fields().get(layout.time()))));
            return;
        }
        // Microseconds are cut off, and a local time of the repeated hour is read as the first.
        ZonedDateTime latest = Instant.ofEpochMilli(time).plusNanos(999_000).atZone(layout.zone());
        if (!type.endsWith("with time zone")
                && !latest.equals(latest.withEarlierOffsetAtOverlap())) {
            latest =
                    layout.zone()
                            .getRules()
                            .getTransition(latest.toLocalDateTime())
                            .getInstant()
                            .minusNanos(1_000)
                            .atZone(layout.zone());
        }
        SqlTable.bind(
                query,
                key.length + 1,
                latest.toOffsetDateTime().toString(),
                Type.STRING,
                layout.zone());
    }

    /** A version without a time never holds. */
    private long versionTime(@Nullable String text) throws BadValue {
        if (!(parse(layout.time(), text) instanceof Long time)) {
            return Time.END;
        }
        return layout.fields().get(layout.time()).type().equals(Type.DATE)
                ? LocalDate.ofEpochDay(time).atStartOfDay(layout.zone()).toInstant().toEpochMilli()
                : time;
    }

    private @Nullable String[] texts(ResultSet row, Map<String, String> types) throws SQLException {
        @Nullable String[] texts = new String[take.length];
        for (int i = 0; i < take.length; i++) {
            String text = row.getString(i + 2);
            // The blanks that fill a char(n) are no part of its value.
            texts[i] =
                    text != null && typeOf(take[i], types).startsWith("character(")
                            ? PADDING.matcher(text).replaceFirst("")
                            : text;
        }
        return texts;
    }

    private @Nullable Object[] parse(@Nullable String[] texts) throws BadValue {
        @Nullable Object[] values = new Object[take.length];
        for (int i = 0; i < take.length; i++) {
            values[i] = parse(take[i], texts[i]);
        }
        return values;
    }

    private @Nullable Object parse(int column, @Nullable String text) throws BadValue {
        Field field = layout.fields().get(column);
        try {
            return text == null
                    ? null
                    : layout.dialect()
                            .withNulls(field.parser(layout.zone(), new FormatHints(false)))
                            .parse(text);
        } catch (BadValue e) {
            throw e.at("in " + table.identity() + ", " + field.name());
        }
    }
}
