package dev.weir.runtime;

import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's watermark back until it is loaded, which makes the lookup wait. A file or a
 * stream is loaded at its end, and a topic once each partition has reached the record that was last
 * at the start.
 *
 * <p>It stands before the intake, so that it sees the positions of rejected records too.
 */
public final class TableGate extends AbstractStreamOperator<Event>
        implements OneInputStreamOperator<Event, Event> {

    /** For each partition of a topic, the offset of its last record now. */
    public interface Ends extends Serializable {
        Map<Integer, Long> lastOffsets();
    }

    private static final long serialVersionUID = 1L;

    private final @Nullable Ends growing;
    private final boolean versioned;

    /** By partition, the last offset read, and the one to reach if it has not been reached. */
    private transient Map<Integer, Long> reached;

    private transient Map<Integer, Long> wanted;
    private transient ListState<long[]> state;
    private transient long watermark;
    private transient boolean idle;

    /** {@code growing} is null for a table that ends. */
    public TableGate(@Nullable Ends growing, boolean versioned) {
        this.growing = growing;
        this.versioned = versioned;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state =
                context.getOperatorStateStore()
                        .getListState(
                                new ListStateDescriptor<>(
                                        "reached", LongPrimitiveArraySerializer.INSTANCE));
        reached = new HashMap<>();
        wanted = growing == null ? new HashMap<>() : growing.lastOffsets();
        watermark = Time.START;
        for (long[] position : state.get()) {
            reach((int) position[0], position[1]);
        }
    }

    private void reach(int partition, long offset) {
        reached.put(partition, offset);
        wanted.computeIfPresent(partition, (unused, last) -> offset >= last ? null : last);
    }

    @Override
    public void processElement(StreamRecord<Event> record) {
        output.collect(record);
        if (growing != null) {
            boolean wasLoading = !wanted.isEmpty();
            reach(record.getValue().partition(), record.getValue().offset());
            if (wasLoading) {
                release();
            }
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        watermark = mark.getTimestamp();
        release();
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        idle = status.isIdle();
        release();
    }

    private void release() {
        if (!wanted.isEmpty() || (growing == null && watermark != Time.END)) {
            return;
        }
        // Only versions that may still come are worth waiting for.
        output.emitWatermark(new Watermark(versioned ? watermark : Time.END));
        if (versioned) {
            output.emitWatermarkStatus(idle ? WatermarkStatus.IDLE : WatermarkStatus.ACTIVE);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(
                reached.entrySet().stream()
                        .map(position -> new long[] {position.getKey(), position.getValue()})
                        .toList());
    }
}
