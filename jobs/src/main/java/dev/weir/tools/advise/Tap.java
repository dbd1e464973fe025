package dev.weir.tools.advise;

import dev.weir.core.row.Event;
import dev.weir.core.row.Schema;
import dev.weir.runtime.ledger.Observer;
import dev.weir.step.Step;
import dev.weir.step.Wiring;
import dev.weir.wire.Codec;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Shows every row to the advisor, and passes it on. */
record Tap(String name, Schema schema) implements Step.OnRows {

    /** Rows as they are read, and as they reach the last step. */
    static final String READ = "read";

    static final String LAST = "last";

    @Override
    public List<String> review() {
        return List.of();
    }

    @Override
    public DataStream<Event> wire(DataStream<Event> rows, Wiring wiring) {
        Observer.Handle advisor = wiring.job().observer();
        String tap = name;
        return rows.map(
                        row -> {
                            advisor.get().onTap(tap, row);
                            return row;
                        },
                        Codec.EVENT.info())
                .name("tap-" + name)
                .uid("tap-" + name + "-" + rows.getId());
    }
}
