package dev.weir.connector.jdbc;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a key that the table would store as another, so that two results would overwrite each
 * other.
 */
final class KeyCheck {
    private final Schema keys;
    private final ZoneId zone;
    private final Connection connection;

    /**
     * By key column, the type that the table has in the place of Weir's own, if that can lose
     * anything.
     */
    private final Map<Integer, String> narrower = new HashMap<>();

    KeyCheck(Statements statements, ZoneId zone, Connection connection) throws SQLException {
        this.keys = statements.output().keySchema();
        this.zone = zone;
        this.connection = connection;
        Map<String, String> types = statements.table().types(connection);
        for (int i = 0; i < keys.size(); i++) {
            String own = Statements.keyType(keys.type(i));
            String type = types.getOrDefault(keys.name(i), own);
            // These refuse what they cannot hold, or are meant to take two spellings for one value.
            boolean safe =
                    type.equals(own)
                            || type.matches("text|uuid|character varying.*")
                            || type.equals("jsonb")
                            || (SqlTable.isInteger(type) && keys.type(i).isNumber());
            if (!safe) {
                narrower.put(i, type);
            }
        }
    }

    /** Why the key cannot be stored as it is, or null. */
    @Nullable String problem(@Nullable Object[] key) throws SQLException {
        for (int i = 0; i < key.length; i++) {
            if (key[i] instanceof String text && !SqlTable.isStorable(text)) {
                return "its key "
                        + keys.name(i)
                        + " has the character zero or half a surrogate pair, which Postgres cannot store; remove it with compute";
            }
            String type = key[i] == null ? null : narrower.get(i);
            if (type != null && !survives(key[i], keys.type(i), type)) {
                return "the key column "
                        + keys.name(i)
                        + " is a "
                        + type
                        + ", which cannot tell this value from another; make it a "
                        + Statements.keyType(keys.type(i));
            }
        }
        return null;
    }

    private boolean survives(@Nullable Object value, Type type, String stored) throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement(
                        "SELECT CAST(CAST(? AS %s) AS %s) = CAST(? AS %2$s)"
                                .formatted(stored, Statements.keyType(type)))) {
            SqlTable.bind(query, 1, value, type, zone);
            SqlTable.bind(query, 2, value, type, zone);
            try (ResultSet answer = query.executeQuery()) {
                return answer.next() && answer.getBoolean(1);
            }
        }
    }
}
