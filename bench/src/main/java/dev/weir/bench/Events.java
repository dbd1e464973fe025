package dev.weir.bench;

import dev.weir.testkit.Broker;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The seeded input: 2,000 events a second, skewed keys, and a tenth of them up to 2 s out of order.
 */
final class Events {

    private static final long START = Instant.parse("2026-01-22T00:00:00Z").toEpochMilli();
    private static final List<String> CHANNELS = List.of("web", "app", "store");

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
    static Path write(Workload workload, Path folder) throws IOException {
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
        return folder;
    }

    /**
     * Keyed by key, so that Kafka Streams need not repartition. Rows of key -1 close its windows.
     */
    static String produce(Workload workload, Broker broker)
            throws ExecutionException, InterruptedException {
        String topic = broker.topic(2);
        Random random = new Random(workload.name().hashCode());
        try (KafkaProducer<String, String> producer =
                broker.producer(Map.of("batch.size", 1 << 18))) {
            for (int id = 0; id < workload.events(); id++) {
                long key = key(random, workload.keys());
                Broker.send(
                        producer,
                        new ProducerRecord<>(
                                topic,
                                Long.toString(key),
                                event(id, key, disordered(START + id / 2, random), random)));
            }
            for (int partition = 0; partition < 2; partition++) {
                Broker.send(
                        producer,
                        new ProducerRecord<>(
                                topic,
                                partition,
                                "-1",
                                event(-1, -1, START + workload.events() + 3_600_000, random)));
            }
        }
        return topic;
    }
}
