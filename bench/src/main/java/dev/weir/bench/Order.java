package dev.weir.bench;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The peers' POJO, for orders and payments alike. Money is in cents. */
public final class Order {

    private static final ObjectReader JSON =
            new ObjectMapper()
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readerFor(Json.class);

    private record Json(
            long id, @Nullable String key, @JsonAlias("paid") BigDecimal amount, String at) {}

    public long id;

    /** Empty in a payment. */
    public String key = "";

    public long cents;
    public long time;

    static Order of(long id, @Nullable String key, BigDecimal amount, long time) {
        Order order = new Order();
        order.id = id;
        order.key = key == null ? "" : key;
        order.cents = amount.movePointRight(2).longValueExact();
        order.time = time;
        return order;
    }

    /** Null for a bad value. */
    static @Nullable Order parse(String line) throws IOException {
        try {
            return of(JSON.<Json>readValue(line));
        } catch (InvalidFormatException e) {
            return null;
        }
    }

    static @Nullable Order parse(byte[] value) throws IOException {
        try {
            return of(JSON.<Json>readValue(value));
        } catch (InvalidFormatException e) {
            return null;
        }
    }

    private static Order of(Json json) {
        return of(json.id, json.key, json.amount, Instant.parse(json.at).toEpochMilli());
    }

    static String windowResult(String key, long start, long end, long count, long cents) {
        return "{\"key\":\""
                + key
                + "\",\"window_start\":\""
                + Instant.ofEpochMilli(start)
                + "\",\"window_end\":\""
                + Instant.ofEpochMilli(end)
                + "\",\"n\":"
                + count
                + ",\"total\":"
                + BigDecimal.valueOf(cents, 2)
                + "}";
    }
}
