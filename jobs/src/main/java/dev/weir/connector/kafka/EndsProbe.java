package dev.weir.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.runtime.ledger.Observer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps asking the brokers where a topic's partitions end, without waiting for them, and reports
 * outages.
 */
final class EndsProbe {
    /**
     * An answer.
     *
     * @param ends by partition, past the records of open transactions too
     */
    record Ends(String topicId, Map<TopicPartition, ListOffsetsResultInfo> ends, long askedAt) {}

    /** Between two questions, and so about the resolution of the idle timeout. */
    static final long INTERVAL_MILLIS = 500;

    private static final long FIRST_WARNING_MILLIS = 10_000;
    private static final long NEXT_WARNING_MILLIS = 60_000;

    private final Topic topic;
    private final Admin admin;
    private final Observer observer;
    private @Nullable KafkaFuture<TopicDescription> description;
    private @Nullable KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> offsets;
    private long askedAt = now() - INTERVAL_MILLIS;
    private long warnAt = now() + FIRST_WARNING_MILLIS;
    private boolean warned;

    EndsProbe(Topic topic, Admin admin, Observer observer) {
        this.topic = topic;
        this.admin = admin;
        this.observer = observer;
    }

    static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** A new answer, if there is one. */
    @Nullable Ends poll(Set<TopicPartition> partitions) throws InterruptedException {
        if (description == null || offsets == null) {
            if (now() - askedAt >= INTERVAL_MILLIS) {
                askedAt = now();
                description = topic.describe(admin);
                offsets = topic.offsets(admin, partitions, OffsetSpec.latest());
            }
            return null;
        }
        if (!description.isDone() || !offsets.isDone()) {
            noteSilence("no broker answers at " + topic.servers());
            return null;
        }
        try {
            Ends answer = new Ends(description.get().topicId().toString(), offsets.get(), askedAt);
            noteAnswer();
            return answer;
        } catch (ExecutionException e) {
            noteSilence(topic.explain(requireNonNull(e.getCause())).reason());
            return null;
        } finally {
            description = null;
        }
    }

    void noteSilence(String cause) {
        if (now() >= warnAt) {
            warnAt = now() + NEXT_WARNING_MILLIS;
            warned = true;
            observer.onWarning(topic + " cannot be read, and the job waits for it: " + cause);
        }
    }

    private void noteAnswer() {
        warnAt = now() + FIRST_WARNING_MILLIS;
        if (warned) {
            warned = false;
            observer.onWarning(topic + " can be read again");
        }
    }
}
