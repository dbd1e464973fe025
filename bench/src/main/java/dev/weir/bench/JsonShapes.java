package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.format.Selection;
import dev.weir.format.json.JsonDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The decoder alone, on records that differ in one thing from flat ASCII. */
final class JsonShapes {

    private static final int RECORDS = 10_000;
    private static final int ROUNDS = 500;
    private static final String FLAT = "flat ASCII";

    private record Shape(String name, String key, String unused) {
        List<byte[]> records() {
            return IntStream.range(0, RECORDS)
                    .mapToObj(
                            id ->
                                    "{\"id\":%d,\"key\":\"%s-%d\",\"amount\":%d.25,\"at\":\"2026-01-22T10:01:%02d.125Z\",\"note\":%s}"
                                            .formatted(id, key, id, id % 500, id % 60, unused)
                                            .getBytes(UTF_8))
                    .toList();
        }
    }

    private static final List<Shape> SHAPES =
            List.of(
                    new Shape(FLAT, "zoe", "\"by telephone\""),
                    new Shape("an accent, unused", "zoe", "\"by téléphone\""),
                    new Shape("a backslash, unused", "zoe", "\"by\\ttelephone\""),
                    new Shape("an object, unused", "zoe", "{\"version\":12}"),
                    new Shape("an accent in a column", "zoë", "\"by telephone\""));

    private JsonShapes() {}

    /** The shapes take turns, and each one's best round counts. */
    static void measure() throws BadValue {
        JsonDecoder decoder =
                new JsonDecoder(
                        new Selection(OrderFormat.layout("amount"), new FormatHints(false)));
        Map<String, List<byte[]>> inputs = new LinkedHashMap<>();
        SHAPES.forEach(shape -> inputs.put(shape.name, shape.records()));
        Map<String, Double> best = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            for (Map.Entry<String, List<byte[]>> input : inputs.entrySet()) {
                best.merge(input.getKey(), nanosEach(decoder, input.getValue()), Math::min);
            }
        }
        double flat = requireNonNull(best.get(FLAT));
        best.forEach(
                (name, nanos) ->
                        Bench.say("decode: %-22s %4.0f ns, %.2fx", name, nanos, nanos / flat));
    }

    private static double nanosEach(JsonDecoder decoder, List<byte[]> records) throws BadValue {
        long ids = 0;
        long start = System.nanoTime();
        for (byte[] record : records) {
            ids += (Long) requireNonNull(decoder.decode(record, 0, record.length)[0]);
        }
        long nanos = System.nanoTime() - start;
        if (ids != RECORDS * (RECORDS - 1L) / 2) {
            throw new IllegalStateException("the ids add up to " + ids);
        }
        return (double) nanos / RECORDS;
    }
}
