package dev.weir.runtime;

import dev.weir.core.row.Event;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/**
 * Passes its first input on, and ignores its second. Flink SQL builds only the operators that lead
 * to its own sinks, and this makes the ledger one of them.
 */
public final class Tether extends AbstractStreamOperator<Event>
        implements TwoInputStreamOperator<Event, Event, Event> {

    private static final long serialVersionUID = 1L;

    @Override
    public void processElement1(StreamRecord<Event> record) {
        output.collect(record);
    }

    @Override
    public void processElement2(StreamRecord<Event> record) {}

    @Override
    public void processWatermark1(Watermark mark) {
        output.emitWatermark(mark);
    }

    @Override
    public void processWatermark2(Watermark mark) {}

    @Override
    protected void processWatermarkStatus(WatermarkStatus status, int input) {
        if (input == 0) {
            output.emitWatermarkStatus(status);
        }
    }
}
