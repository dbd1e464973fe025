package dev.weir.bench;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;

/** The peers' POJO, for orders and payments alike. Money is in cents. */
public final class Order {

    private static final ObjectReader JSON =
            new ObjectMapper()
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readerFor(Json.class);

    private record Json(long id, long key, @JsonAlias("paid") BigDecimal amount, String at) {}

    public long id;
    public long key;
    public long cents;
    public long time;

    static Order of(long id, long key, BigDecimal amount, long time) {
        Order order = new Order();
        order.id = id;
        order.key = key;
        order.cents = amount.movePointRight(2).longValueExact();
        order.time = time;
        return order;
    }

    static Order parse(String line) throws IOException {
        return of(JSON.<Json>readValue(line));
    }

    static Order parse(byte[] value) throws IOException {
        return of(JSON.<Json>readValue(value));
    }

    private static Order of(Json json) {
        return of(json.id, json.key, json.amount, Instant.parse(json.at).toEpochMilli());
    }

    static String windowResult(long key, long start, long end, long count, long cents) {
        return "{\"key\":"
                + key
                + ",\"window_start\":\""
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
