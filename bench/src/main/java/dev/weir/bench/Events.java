package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.format.avro.AvroRows;
import dev.weir.testkit.Broker;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The seeded input: 2,000 events a second, skewed keys, and a tenth of them up to 2 s out of order.
 */
final class Events {

    private static final long START = Instant.parse("2026-01-22T00:00:00Z").toEpochMilli();
    private static final List<String> CHANNELS = List.of("web", "app", "store");

    static final Schema COLUMNS =
            Schema.of()
                    .plus("id", Type.BIGINT)
                    .plus("key", Type.BIGINT)
                    .plus("amount", Type.decimal(12, 2))
                    .plus("at", Type.TIMESTAMP)
                    .plus("channel", Type.STRING);

    private Events() {}

    /** The square of a uniform number: a hundredth of the keys have a tenth of the events. */
    static long key(Random random, int keys) {
        double uniform = random.nextDouble();
        return (long) (uniform * uniform * keys);
    }

    static String event(long id, long key, long time, Random random) {
        return "{\"id\":"
                + id
                + ",\"key\":"
                + key
                + ",\"amount\":"
                + BigDecimal.valueOf(random.nextInt(50_000), 2)
                + ",\"at\":\""
                + Instant.ofEpochMilli(time)
                + "\",\"channel\":\""
                + CHANNELS.get(random.nextInt(3))
                + "\"}";
    }

    private static long disordered(long time, Random random) {
        return time - (random.nextInt(10) == 0 ? random.nextInt(2000) : 0);
    }

    /** Writes events.jsonl, and for a join payments.jsonl, where nine in ten are paid in time. */
    static Path write(Workload workload, Path folder) throws IOException, SQLException {
        Random random = new Random(workload.name().hashCode());
        boolean join = workload.kind() == Workload.Kind.JOIN;
        int count = join ? workload.events() / 2 : workload.events();
        try (Writer out =
                Files.newBufferedWriter(Files.createDirectories(folder).resolve("events.jsonl"))) {
            for (int id = 0; id < count; id++) {
                out.write(
                        event(
                                        id,
                                        key(random, workload.keys()),
                                        disordered(START + id / 2, random),
                                        random)
                                + "\n");
            }
        }
        try (Writer out = Files.newBufferedWriter(folder.resolve("payments.jsonl"))) {
            for (int i = 0; join && i < count; i++) {
                long id = i - 2 * random.nextLong(workload.size().toMillis() * 10 / 9);
                out.write(
                        "{\"id\":"
                                + id
                                + ",\"paid\":"
                                + BigDecimal.valueOf(random.nextInt(50_000), 2)
                                + ",\"at\":\""
                                + Instant.ofEpochMilli(disordered(START + i / 2, random))
                                + "\"}\n");
            }
        }
        if (workload.isParquet()) {
            DuckDbPeer.toParquet(folder);
        }
        return folder;
    }

    /**
     * Keyed by key, so that Kafka Streams need not repartition. Rows of key -1 close its windows.
     */
    static String produce(Workload workload, Broker broker)
            throws ExecutionException, InterruptedException {
        String topic = broker.topic(2);
        Random random = new Random(workload.name().hashCode());
        AvroRows avro = new AvroRows(COLUMNS, new byte[0]);
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int id = 0; id < workload.events() + 2; id++) {
            boolean closing = id >= workload.events();
            long key = closing ? -1 : key(random, workload.keys());
            long time =
                    closing
                            ? START + workload.events() + 3_600_000
                            : disordered(START + id / 2, random);
            byte[] value =
                    workload.isAvro()
                            ? avro.bytes(
                                    new Object[] {
                                        (long) id,
                                        key,
                                        BigDecimal.valueOf(random.nextInt(50_000), 2),
                                        time,
                                        CHANNELS.get(random.nextInt(3))
                                    })
                            : event(id, key, time, random).getBytes(UTF_8);
            records.add(
                    new ProducerRecord<>(
                            topic,
                            closing ? (Integer) (id - workload.events()) : null,
                            Long.toString(key).getBytes(UTF_8),
                            value));
        }
        broker.sendBytes(records);
        return topic;
    }
}
