package dev.weir.runtime;

import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Runs a rule on two keyed streams. It combines their watermarks itself: when one input has ended
 * and the other goes idle, Flink would take the first one's "end of time" and close everything.
 */
public final class PairOperator<O> extends RuleOperator<Event, O>
        implements TwoInputStreamOperator<Event, Event, O> {

    private static final long serialVersionUID = 1L;

    private final long[] watermarks = {Time.NONE, Time.NONE};
    private final boolean[] idle = {false, false};
    private long combined = Time.NONE;
    private long lastBeforeEnd = Time.NONE;
    private boolean allIdle;

    public PairOperator(Rule<Event> rule, Setup setup) {
        super(rule, setup);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public void setKeyContextElement2(StreamRecord record) {
        // As for the first input.
    }

    @Override
    public void processElement1(StreamRecord<Event> record) throws Exception {
        processElement(record);
    }

    @Override
    public void processElement2(StreamRecord<Event> record) throws Exception {
        processElement(record);
    }

    @Override
    public void processWatermark1(Watermark mark) throws Exception {
        watermarks[0] = mark.getTimestamp();
        lastBeforeEnd = watermarks[0] == Time.END ? lastBeforeEnd : watermarks[0];
        combine();
    }

    @Override
    public void processWatermark2(Watermark mark) throws Exception {
        watermarks[1] = mark.getTimestamp();
        combine();
    }

    @Override
    protected void processWatermarkStatus(WatermarkStatus status, int input) throws Exception {
        idle[input] = status.isIdle();
        combine();
    }

    private void combine() throws Exception {
        long slowestActive = Time.END;
        long fastestIdle = Time.NONE;
        boolean anyIdle = false;
        for (int input = 0; input < 2; input++) {
            if (idle[input] && watermarks[input] != Time.END) {
                anyIdle = true;
                fastestIdle = Math.max(fastestIdle, watermarks[input]);
            } else {
                slowestActive = Math.min(slowestActive, watermarks[input]);
            }
        }
        boolean nowIdle = anyIdle && slowestActive == Time.END;
        if (allIdle && !nowIdle) {
            processWatermarkStatus(WatermarkStatus.ACTIVE);
        }
        long next = nowIdle ? fastestIdle : slowestActive;
        if (next == Time.END && lastBeforeEnd > combined) {
            // Keys expire up to the main input's last watermark, even if a table loaded after it.
            processWatermark(new Watermark(lastBeforeEnd));
        }
        if (next > combined) {
            combined = next;
            processWatermark(new Watermark(next));
        }
        if (nowIdle && !allIdle) {
            processWatermarkStatus(WatermarkStatus.IDLE);
        }
        allIdle = nowIdle;
    }
}
