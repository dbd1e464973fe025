package dev.weir.job;

import dev.weir.connector.OutputSchema;
import dev.weir.core.row.Event;
import dev.weir.core.rule.Figure;
import dev.weir.runtime.ledger.Accounts;
import dev.weir.runtime.ledger.CountingOperator;
import dev.weir.step.Step;
import dev.weir.step.Wiring;
import dev.weir.wire.Codec;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** The end of a job that has no last step of its own: each row is a result. */
record PassStep(OutputSchema shape) implements Step.Last {

    @Override
    public String name() {
        return "rows";
    }

    @Override
    public List<String> review() {
        return List.of("Each row leaves at once as a result, and never changes.");
    }

    @Override
    public DataStream<@Nullable Object[]> wire(DataStream<Event> rows, Wiring wiring) {
        return wiring.chain(
                rows,
                name(),
                Codec.ROW,
                new Pass(wiring.accounts(), wiring.job().identifyResults()));
    }

    private static final class Pass extends CountingOperator<Event, @Nullable Object[]> {

        private static final long serialVersionUID = 1L;

        private final boolean identify;

        Pass(Accounts accounts, boolean identify) {
            super(accounts);
            this.identify = identify;
        }

        @Override
        public void processElement(StreamRecord<Event> record) {
            Event row = record.getValue();
            counters.settle(row, Figure.USED);
            counters.count(
                    row.input(), Figure.UNMATCHED, row.status() == Event.Status.UNMATCHED ? 1 : 0);
            counters.countResult(row.values());
            send(identify ? accounts.identified(row.values(), row, null) : row.values());
        }
    }
}
