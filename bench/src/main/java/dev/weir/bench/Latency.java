package dev.weir.bench;

import dev.weir.compose.Composer;
import dev.weir.compose.FlinkOptions;
import dev.weir.plan.Pipeline;
import dev.weir.plan.Reach;
import dev.weir.runtime.ledger.Observer;
import dev.weir.steps.Steps;
import dev.weir.testkit.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * On a live topic, the time from sending the event that closes a window to each of its results
 * leaving the window operator. Events carry the time at which they are due to be sent, so a
 * producer that falls behind counts against the job.
 */
final class Latency implements Observer {

    private static final long WARM_UP_MILLIS = 20_000;
    private static final long MEASURED_MILLIS = 30_000;

    private final List<Long> delays = Collections.synchronizedList(new ArrayList<>());
    private final long start = System.currentTimeMillis();

    @Override
    public void onRow(String output, @Nullable Object[] row) {
        if (output.equals(Pipeline.RESULTS)
                && row[2] instanceof Long end
                && end + Workload.WAIT.toMillis() > start + WARM_UP_MILLIS) {
            delays.add(System.currentTimeMillis() - end - Workload.WAIT.toMillis());
        }
    }

    static void measure(Path folder, long eventsPerSecond) throws Exception {
        Broker broker = Broker.shared();
        Workload minutes = Workload.named("tumbling-kafka");
        Workload workload =
                new Workload(
                        minutes.name(),
                        minutes.kind(),
                        0,
                        minutes.keys(),
                        Duration.ofSeconds(1),
                        List.of(),
                        List.of());
        Task task = new Task(workload, broker.servers(), broker.topic(2), "", 0, folder);
        Pipeline plan =
                Steps.PARSER.read(
                        Files.writeString(
                                folder.resolve("live.yaml"),
                                WeirJobs.inputs(task, false) + WeirJobs.steps(workload)),
                        Map.of(),
                        Map.of(),
                        Reach.SERVERS);
        Latency latency = new Latency();
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(
                        FlinkOptions.of(plan, task.flinkOptions()));
        try (Observer.Handle handle = Observer.Handle.register(latency);
                KafkaProducer<String, String> producer =
                        broker.producer(Map.of("batch.size", 1 << 18))) {
            Composer.build(plan, env, handle);
            JobClient job = env.executeAsync();
            // The feed shares the cores with the job, so it only puts the time into ready events.
            Random random = new Random(1);
            List<String> ready =
                    LongStream.range(0, 100_003)
                            .mapToObj(
                                    id ->
                                            Events.Sale.of(
                                                            id,
                                                            Events.key(random, workload.keys()),
                                                            0,
                                                            random)
                                                    .json())
                            .toList();
            String noTime = Instant.EPOCH.toString();
            long begin = System.currentTimeMillis();
            // The rate climbs during the first half of the warm-up, while code is being compiled.
            for (long due = begin, id = 0;
                    due < latency.start + WARM_UP_MILLIS + MEASURED_MILLIS;
                    due++) {
                Thread.sleep(Math.max(0, due - System.currentTimeMillis()));
                long rate =
                        Math.min(
                                eventsPerSecond,
                                2 * eventsPerSecond * (due - begin) / WARM_UP_MILLIS);
                String time = Instant.ofEpochMilli(due).toString();
                for (long end = id + rate / 1000; id < end; id++) {
                    String event = ready.get((int) (id % ready.size())).replace(noTime, time);
                    Broker.send(
                            producer,
                            new ProducerRecord<>(task.input(), (int) (id % 2), null, event));
                }
            }
            job.cancel().get();
        }
        List<Long> sorted = List.copyOf(latency.delays).stream().sorted().toList();
        Bench.say(
                "latency: at %,d events/s, %,d results: median %d ms, p99 %d ms",
                eventsPerSecond,
                sorted.size(),
                sorted.get(sorted.size() / 2),
                sorted.get(sorted.size() * 99 / 100));
    }
}
