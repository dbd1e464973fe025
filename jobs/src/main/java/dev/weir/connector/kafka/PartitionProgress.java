package dev.weir.connector.kafka;

import dev.weir.core.row.Event;
import dev.weir.core.row.PartitionClock;
import dev.weir.core.row.Time;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.SourceOutput;

/**
 * One partition on the task's thread: its offset, its stamps and its watermark.
 *
 * <p>It is idle once the brokers have confirmed, for the whole idle timeout, that it had nothing
 * unread. A backlog, back-pressure and an outage give no such confirmation. Rejected records count
 * as silence.
 */
final class PartitionProgress {
    /**
     * A longer time between two confirmations was an outage or a pause, and does not count in full.
     */
    private static final long MAX_CREDIT_MILLIS = 3 * EndsProbe.INTERVAL_MILLIS;

    private final RecordDecoder decoder;
    private final PartitionClock clock;
    private final long idleAfter;
    private final boolean traced;
    private final Runnable onConfirmation;
    private PartitionSplit split;
    private long next;
    private long sent = Time.NONE;

    /** A table sends no watermark before it has caught up once, so that lookups wait for it. */
    private boolean loading;

    private boolean sawRow = true;
    private boolean idle;
    private long confirmedAt;
    private long quietFor;
    private long advancedTo = Time.START;

    PartitionProgress(
            PartitionSplit split,
            TopicSource source,
            RecordDecoder decoder,
            Runnable onConfirmation) {
        this.onConfirmation = onConfirmation;
        this.split = split;
        this.next = split.offset();
        this.decoder = decoder;
        this.clock = new PartitionClock(source.watermarkWait(), split.watermark());
        // A partition that will end never needs to be left behind, and the answer stays exact.
        this.idleAfter = source.feed().isBounded() ? Time.FOREVER : source.feed().idleTimeout();
        this.loading = source.reading().tableKey() != null;
        this.traced = source.reading().observer().get().wantsTrace();
    }

    PartitionSplit snapshot() {
        return new PartitionSplit(
                split.partition(), next, split.stop(), clock.watermark(), split.topicId());
    }

    /** Negative unless it is idle. */
    long idleMillis() {
        return idle ? quietFor - idleAfter : -1;
    }

    /** Takes effect at the next confirmation that it is still idle. */
    void advanceTo(long watermark) {
        advancedTo = watermark;
    }

    void accept(Fetched fetched, SourceOutput<Event> output) {
        if (fetched instanceof Fetched.Read read) {
            send(read, output);
            return;
        }
        if (fetched instanceof Fetched.Opened opened) {
            split = opened.split();
            next = split.offset();
        } else if (fetched instanceof Fetched.Skipped skipped) {
            output.collect(
                    Event.gap(split.partition(), skipped.from(), skipped.to() - skipped.from()));
            next = skipped.to();
        } else if (fetched instanceof Fetched.CaughtUp caughtUp) {
            next = caughtUp.next();
            loading = false;
            sendWatermark(clock.watermark(), output);
            noteQuiet(caughtUp.atMillis(), output);
        }
        sendWatermark(clock.watermark(), output);
    }

    private void send(Fetched.Read read, SourceOutput<Event> output) {
        Event event = clock.stamp(decoder.decode(read.record()));
        if (event.status() != Event.Status.REJECTED) {
            sawRow = true;
            if (idle) {
                idle = false;
                output.markActive();
            }
        }
        // As in the intake, a watermark may wait, but not behind a row that it has passed.
        if (event.time() < event.stamp()) {
            sendWatermark(event.stamp(), output);
        }
        output.collect(event);
        next = read.next();
        if (read.endsBatch() || traced) {
            sendWatermark(clock.watermark(), output);
        }
    }

    private void sendWatermark(long watermark, SourceOutput<Event> output) {
        if (watermark > sent && !loading) {
            sent = watermark;
            output.emitWatermark(new Watermark(watermark));
        }
    }

    private void noteQuiet(long now, SourceOutput<Event> output) {
        quietFor = sawRow ? 0 : quietFor + Math.min(now - confirmedAt, MAX_CREDIT_MILLIS);
        confirmedAt = now;
        sawRow = false;
        if (quietFor >= idleAfter && (!idle || advancedTo > sent)) {
            idle = true;
            // It goes idle again at once, so that an input that is merely busier is not held to
            // this pace.
            clock.advanceTo(advancedTo);
            sendWatermark(clock.watermark(), output);
            output.markIdle();
        }
        onConfirmation.run();
    }
}
