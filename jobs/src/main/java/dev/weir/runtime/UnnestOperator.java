package dev.weir.runtime;

import dev.weir.core.row.Event;
import dev.weir.core.row.Values;
import dev.weir.core.rule.Figure;
import dev.weir.core.text.BadValue;
import dev.weir.format.json.Items;
import dev.weir.runtime.ledger.Accounts;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends a row once for each of its items, which keep its time and stamp. One bad item rejects it
 * whole.
 */
public final class UnnestOperator extends CountingOperator<Event> {
    private static final long serialVersionUID = 1;

    private final int column;
    private final Items items;
    private transient Items.Opened opened;

    public UnnestOperator(Accounts accounts, int column, Items items) {
        super(accounts);
        this.column = column;
        this.items = items;
    }

    @Override
    public void open() throws Exception {
        super.open();
        opened = items.open();
    }

    @Override
    public void processElement(StreamRecord<Event> record) {
        Event row = record.getValue();
        Object collection = row.value(column);
        List<@Nullable Object[]> found;
        try {
            found = collection == null ? List.of() : opened.of(collection);
        } catch (BadValue e) {
            counters.reject(row, e.at(accounts.sides().get(0).schema().name(column)).reason());
            return;
        }
        if (found.isEmpty()) {
            counters.settle(row, Figure.FILTERED);
            return;
        }
        counters.use(row);
        for (int i = 0; i < found.size(); i++) {
            Event item = row.item(i + 1, Values.concat(row.values(), found.get(i)));
            counters.countResult(item);
            send(item);
        }
    }
}
