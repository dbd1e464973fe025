package dev.weir.connector.kafka;

import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.util.clock.RelativeClock;

/** One partition's watermark, after every row. Records that are not rows count as silence. */
final class PartitionWatermarks implements WatermarkGenerator<Event> {

    private final long wait;
    private final long idleAfter;
    private final RelativeClock clock;
    private long watermark = Time.START;
    private boolean active = true;
    private long activeAt;

    /** The clock stands still under backpressure and while alignment pauses the partition. */
    PartitionWatermarks(long wait, long idleAfter, RelativeClock clock) {
        this.wait = wait;
        this.idleAfter = idleAfter;
        this.clock = clock;
    }

    @Override
    public void onEvent(Event event, long timestamp, WatermarkOutput output) {
        if (event.status() == Event.Status.REJECTED) {
            return;
        }
        long next = event.isRow() ? Math.max(event.stamp(), event.time() - wait) : event.stamp();
        if (next > watermark || !active) {
            watermark = Math.max(watermark, next);
            active = true;
            output.emitWatermark(new Watermark(watermark));
        }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
        if (active) {
            active = false;
            activeAt = clock.relativeTimeMillis();
            output.emitWatermark(new Watermark(watermark));
        } else if (clock.relativeTimeMillis() - activeAt >= idleAfter) {
            output.markIdle();
        }
    }
}
