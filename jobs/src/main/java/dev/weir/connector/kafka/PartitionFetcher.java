package dev.weir.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.runtime.Halt;
import dev.weir.runtime.ledger.Observer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One consumer for a reader's partitions. It never moves past an offset without saying so. */
final class PartitionFetcher implements SplitReader<Fetched, PartitionSplit> {
    /**
     * Short, so that there is no need to wake the consumer, which could interrupt any of its calls.
     */
    private static final Duration POLL = Duration.ofMillis(100);

    private static final long OPEN_TRANSACTION_WARNING_MILLIS = 5_000;

    /** A partition that is being fetched. */
    private static final class Cursor {
        final String splitId;
        final long stop;
        long next;
        long movedAt = EndsProbe.now();

        /** The end to reach, as of {@code targetAt}; negative while there is none. */
        long target = -1;

        long targetAt;

        /** Whether the job cannot finish, or use a table, before this partition catches up. */
        boolean awaited = true;

        Cursor(PartitionSplit split) {
            splitId = split.splitId();
            stop = split.stop() == PartitionSplit.NO_STOP ? Long.MAX_VALUE : split.stop();
            next = split.offset();
        }
    }

    private final KafkaFeed feed;
    private final Topic topic;
    private final Admin admin;
    private final Observer observer;
    private final AtomicLong unread;
    private final EndsProbe probe;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<PartitionSplit> added = new ArrayList<>();
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
    private final Set<String> paused = new HashSet<>();
    private String topicId = "";

    PartitionFetcher(KafkaFeed feed, Admin admin, Observer observer, AtomicLong unread) {
        this.feed = feed;
        this.topic = feed.topic();
        this.admin = admin;
        this.observer = observer;
        this.unread = unread;
        this.probe = new EndsProbe(topic, admin, observer);
        this.consumer = topic.consumer(Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "4000"));
    }

    @Override
    public void handleSplitsChanges(SplitsChange<PartitionSplit> change) {
        added.addAll(change.splits());
    }

    @Override
    public RecordsWithSplitIds<Fetched> fetch() throws IOException {
        RecordsBySplits.Builder<Fetched> out = new RecordsBySplits.Builder<>();
        try {
            if (added.isEmpty()) {
                poll(out);
                noteEnds(probe.poll(cursors.keySet()));
            } else {
                open(out);
            }
        } catch (ExecutionException e) {
            // The call has waited for its time-out, or the topic is missing; the next one tries
            // again.
            probe.noteSilence(topic.explain(requireNonNull(e.getCause())).reason());
            LockSupport.parkNanos(POLL.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
        if (cursors.entrySet()
                .removeIf(entry -> reportProgress(entry.getKey(), entry.getValue(), out))) {
            consumer.assign(cursors.keySet());
        }
        return out.build();
    }

    private void open(RecordsBySplits.Builder<Fetched> out)
            throws ExecutionException, InterruptedException {
        List<PartitionSplit> opened = new PartitionOpener(feed, admin, observer).open(added);
        added.clear();
        for (PartitionSplit split : opened) {
            topicId = split.topicId();
            cursors.put(topic.partition(split.partition()), new Cursor(split));
            out.add(split, new Fetched.Opened(split));
        }
        consumer.assign(cursors.keySet());
        opened.forEach(split -> consumer.seek(topic.partition(split.partition()), split.offset()));
        applyPauses();
    }

    private void poll(RecordsBySplits.Builder<Fetched> out)
            throws ExecutionException, InterruptedException, IOException {
        ConsumerRecords<byte[], byte[]> polled;
        try {
            polled = consumer.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            skipDeleted(e.partitions(), out);
            return;
        }
        cursors.forEach(
                (partition, cursor) ->
                        pass(
                                polled.records(partition),
                                polled.nextOffsets().get(partition),
                                cursor,
                                out));
    }

    /**
     * The consumer's position is past transaction markers and aborted records, which no reader is
     * given.
     */
    private static void pass(
            List<ConsumerRecord<byte[], byte[]>> records,
            @Nullable OffsetAndMetadata position,
            Cursor cursor,
            RecordsBySplits.Builder<Fetched> out) {
        if (position == null && records.isEmpty()) {
            return;
        }
        cursor.next =
                Math.min(
                        cursor.stop,
                        position != null
                                ? position.offset()
                                : records.get(records.size() - 1).offset() + 1);
        cursor.movedAt = EndsProbe.now();
        List<Fetched> batch = new ArrayList<>(records.size());
        for (int i = 0; i < records.size() && records.get(i).offset() < cursor.stop; i++) {
            boolean last = i + 1 == records.size() || records.get(i + 1).offset() >= cursor.stop;
            batch.add(
                    new Fetched.Read(
                            records.get(i),
                            last ? cursor.next : records.get(i + 1).offset(),
                            last));
        }
        out.addAll(cursor.splitId, batch);
    }

    private void skipDeleted(Set<TopicPartition> partitions, RecordsBySplits.Builder<Fetched> out)
            throws ExecutionException, InterruptedException, IOException {
        requireSameTopic(topic.describe(admin).get().topicId().toString());
        var firsts = topic.offsets(admin, partitions, OffsetSpec.earliest()).get();
        var ends = topic.offsets(admin, partitions, OffsetSpec.latest()).get();
        for (TopicPartition partition : partitions) {
            Cursor cursor = requireNonNull(cursors.get(partition));
            long first = requireNonNull(firsts.get(partition)).offset();
            long end = requireNonNull(ends.get(partition)).offset();
            String place = feed.of(partition.partition(), cursor.next);
            if (cursor.next > end) {
                throw new Halt(
                        place
                                + " is to be read next, but the partition ends at "
                                + end
                                + ": it was truncated, or the topic was recreated. Start without the old state");
            }
            if (cursor.next >= first) {
                continue;
            }
            String loss =
                    "Records were deleted before they were read: "
                            + (first - cursor.next)
                            + " offsets from "
                            + place;
            if (feed.reset().equals("none")) {
                throw new Halt(
                        loss
                                + ". To go on without them, set the property auto.offset.reset: earliest");
            }
            long resume = Math.min(cursor.stop, feed.reset().equals("latest") ? end : first);
            observer.onWarning(loss + "; auto.offset.reset skips to " + resume);
            out.add(cursor.splitId, new Fetched.Skipped(cursor.next, resume));
            cursor.next = resume;
            consumer.seek(partition, resume);
        }
    }

    private void requireSameTopic(String id) throws IOException {
        if (!id.equals(topicId)) {
            throw new IOException(topic + " was recreated while it was being read");
        }
    }

    private void noteEnds(EndsProbe.@Nullable Ends answer) throws IOException {
        if (answer == null) {
            return;
        }
        requireSameTopic(answer.topicId());
        long behind = 0;
        for (Map.Entry<TopicPartition, Cursor> entry : cursors.entrySet()) {
            Cursor cursor = entry.getValue();
            var end = answer.ends().get(entry.getKey());
            behind += end == null ? 0 : Math.max(0, end.offset() - cursor.next);
            if (end != null && cursor.target < 0) {
                cursor.target = end.offset();
                cursor.targetAt = answer.askedAt();
            }
        }
        unread.set(behind);
    }

    /** Whether the partition is finished. */
    private boolean reportProgress(
            TopicPartition partition, Cursor cursor, RecordsBySplits.Builder<Fetched> out) {
        if (cursor.next >= cursor.stop) {
            out.add(cursor.splitId, new Fetched.CaughtUp(cursor.next, EndsProbe.now()));
            out.addFinishedSplit(cursor.splitId);
            return true;
        }
        if (cursor.target >= 0 && cursor.next >= cursor.target) {
            out.add(cursor.splitId, new Fetched.CaughtUp(cursor.next, cursor.targetAt));
            cursor.target = -1;
            cursor.awaited = false;
        } else if (cursor.awaited
                && cursor.target >= 0
                && EndsProbe.now() - cursor.movedAt > OPEN_TRANSACTION_WARNING_MILLIS
                && consumer.currentLag(partition).orElse(1) == 0) {
            cursor.awaited = false;
            observer.onWarning(
                    "an open transaction holds back "
                            + feed.of(partition.partition(), cursor.next)
                            + "; the job waits until its producer commits or aborts it, or it times out");
        }
        return false;
    }

    @Override
    public void pauseOrResumeSplits(
            Collection<PartitionSplit> pause, Collection<PartitionSplit> resume) {
        pause.forEach(split -> paused.add(split.splitId()));
        resume.forEach(split -> paused.remove(split.splitId()));
        applyPauses();
    }

    private void applyPauses() {
        Map<Boolean, List<TopicPartition>> byPause =
                cursors.keySet().stream()
                        .collect(
                                Collectors.partitioningBy(
                                        partition ->
                                                paused.contains(
                                                        Integer.toString(partition.partition()))));
        consumer.pause(byPause.get(true));
        consumer.resume(byPause.get(false));
    }

    @Override
    public void wakeUp() {}

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
