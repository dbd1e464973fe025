package dev.weir.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.core.text.BadValue;
import dev.weir.runtime.Halt;
import dev.weir.runtime.ledger.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Fixes where partitions start and stop, and checks that stored offsets are of this very topic. */
final class PartitionOpener {

    private final TopicSource source;
    private final KafkaFeed feed;
    private final Admin admin;
    private final Observer observer;

    PartitionOpener(TopicSource source, Admin admin) {
        this.source = source;
        this.feed = source.feed();
        this.admin = admin;
        this.observer = source.reading().observer().get();
    }

    /** The splits are all of one topic. */
    List<PartitionSplit> open(List<PartitionSplit> stored)
            throws ExecutionException, InterruptedException {
        Topic topic = feed.topics().get(stored.get(0).source());
        var description = topic.describe(admin).get();
        String id = description.topicId().toString();
        List<PartitionSplit> splits =
                stored.stream()
                        .map(split -> checked(split, id, description.partitions().size()))
                        .toList();
        List<TopicPartition> partitions = splits.stream().map(feed.topics()::partitionOf).toList();
        var firsts = topic.offsets(admin, partitions, OffsetSpec.earliest()).get();
        // Before the search by time, so that no record can come between a miss and this end.
        var ends = topic.offsets(admin, partitions, OffsetSpec.latest()).get();
        var byTime =
                feed.firstOffset() == PartitionSplit.BY_TIMESTAMP
                        ? topic.offsets(
                                        admin,
                                        partitions,
                                        OffsetSpec.forTimestamp(feed.startTime()))
                                .get()
                        : firsts;

        List<PartitionSplit> opened = new ArrayList<>();
        for (PartitionSplit split : splits) {
            long end = offset(ends, split);
            long start =
                    split.offset() == PartitionSplit.EARLIEST
                            ? offset(firsts, split)
                            : split.offset() == PartitionSplit.BY_TIMESTAMP
                                    ? offset(byTime, split)
                                    : split.offset();
            long stop = split.stop() == PartitionSplit.NO_STOP ? end : split.stop();
            opened.add(
                    split.opened(
                            start < 0 ? end : start,
                            feed.isBounded() ? stop : PartitionSplit.NO_STOP,
                            id));
            if (split.offset() < 0) {
                requireHandover(opened.get(opened.size() - 1), end);
            }
        }
        return opened;
    }

    private void requireHandover(PartitionSplit first, long end) throws ExecutionException {
        History history = feed.history();
        String gap;
        try {
            gap = history == null || first.offset() == 0 ? null : history.gap(source, first, end);
        } catch (BadValue | KafkaException e) {
            throw new ExecutionException(e);
        }
        if (gap != null && feed.reset().equals("none")) {
            throw new Halt(
                    gap
                            + ". Extend the history and move until on; to go on without such rows, set the property auto.offset.reset: earliest");
        }
        if (gap != null) {
            observer.onWarning(gap);
        }
    }

    private long offset(Map<TopicPartition, ListOffsetsResultInfo> offsets, PartitionSplit split) {
        return requireNonNull(offsets.get(feed.topics().partitionOf(split))).offset();
    }

    private PartitionSplit checked(PartitionSplit split, String id, int partitions) {
        if (split.partition() < partitions
                && (split.topicId().isEmpty() || split.topicId().equals(id))) {
            return split;
        }
        String cause =
                feed.topics().get(split.source())
                        + " was recreated since the state was stored, so the offsets there are another topic's";
        if (split.partition() >= partitions || !feed.reset().equals("earliest")) {
            throw new Halt(
                    cause
                            + ". Start without the old state"
                            + (split.partition() >= partitions
                                    ? ""
                                    : "; or to keep it and read the new topic from its start, set the property auto.offset.reset: earliest"));
        }
        observer.onWarning(
                cause
                        + "; auto.offset.reset reads partition "
                        + split.partition()
                        + " from its start");
        return split.opened(PartitionSplit.EARLIEST, PartitionSplit.NO_STOP, id);
    }
}
