package dev.weir.runtime;

import static java.util.Objects.requireNonNull;

import dev.weir.core.lookup.Enrichment;
import dev.weir.core.row.Event;
import dev.weir.core.row.Values;
import dev.weir.runtime.ledger.Accounts;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** An asynchronous lookup has no side output, so it marks rows and this sets them aside. */
public final class Sieve extends CountingOperator<Event> {

    private static final long serialVersionUID = 1L;

    private final Enrichment enrichment;
    private final int[] key;
    private final BlankKeys blankKeys;

    public Sieve(Accounts accounts, Enrichment enrichment, int[] key, BlankKeys blankKeys) {
        super(accounts);
        this.key = key;
        this.blankKeys = blankKeys;
        this.enrichment = enrichment;
    }

    @Override
    public void processElement(StreamRecord<Event> record) {
        Event row = record.getValue();
        blankKeys.check(Values.select(row.values(), key), counters);
        if (row.isRow()) {
            send(row);
            return;
        }
        counters.reject(row, requireNonNull(row.reason()));
        if (row.isChange()) {
            send(row.withdrawn(enrichment.padded(row)));
        }
    }
}
