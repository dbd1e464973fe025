package dev.weir.runtime.ledger;

import dev.weir.core.row.Event;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Figure;
import dev.weir.format.json.JsonRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One operator's counts since it last sent them to the ledger. They are sent before every
 * checkpoint barrier, so the ledger's state is exact and the operator needs none of its own.
 */
public final class Counters {

    private static final Figure[] FIGURES = Figure.values();

    private final Accounts accounts;
    private final Consumer<@Nullable Object[]> ledger;
    private final List<JsonRows> rows;
    private final long[] figures;
    private final Map<String, Long> others = new HashMap<>();
    private final @Nullable Tracer tracer;
    private long results;

    public Counters(Accounts accounts, Consumer<@Nullable Object[]> ledger) {
        this.accounts = accounts;
        this.ledger = ledger;
        this.tracer = accounts.isTraced() ? new Tracer(accounts) : null;
        this.rows =
                accounts.inputs().stream()
                        .map(input -> new JsonRows(input.schema(), accounts.zone()))
                        .toList();
        this.figures = new long[accounts.inputs().size() * FIGURES.length];
    }

    public void count(int input, Figure figure, long amount) {
        figures[input * FIGURES.length + figure.ordinal()] += amount;
    }

    /** Null unless the run is traced. */
    public @Nullable Tracer tracer() {
        return tracer;
    }

    public void settle(Event row, Figure fate) {
        settle(row, fate, "");
    }

    private void settle(Event row, Figure fate, String reason) {
        count(row.input(), fate, 1);
        if (tracer != null) {
            tracer.about(row);
            tracer.note(
                    fate.label(),
                    reason
                            + (row.stamp() > Time.START
                                    ? " (watermark "
                                            + Time.format(row.stamp(), accounts.zone())
                                            + ")"
                                    : ""));
        }
    }

    public void countResult(@Nullable Object[] result) {
        results++;
        if (tracer != null) {
            tracer.sent(result);
        }
    }

    public void late(Event row, long stamp, String reason) {
        settle(row, Figure.LATE, reason);
        ledger.accept(
                Notices.late(
                        accounts.name(row.input()),
                        accounts.position(row),
                        reason,
                        stamp == Time.END ? null : stamp,
                        rows.get(row.input()).text(row.values())));
    }

    public void reject(Event event, String reason) {
        settle(event, Figure.REJECTED, reason);
        byte[] raw =
                event.raw() != null ? event.raw() : rows.get(event.input()).bytes(event.values());
        ledger.accept(
                Notices.rejected(
                        accounts.name(event.input()), accounts.position(event), reason, raw));
    }

    public void warn(String warning) {
        others.merge(Summary.WARNING + warning, 1L, Long::sum);
    }

    /** Notes that some record of an input had a value for a column. */
    public void sawValue(int input, String column) {
        others.put(Summary.seen(accounts.name(input), column), 1L);
    }

    public void flush() {
        for (int i = 0; i < figures.length; i++) {
            if (figures[i] != 0) {
                ledger.accept(
                        Notices.count(
                                Summary.figure(
                                        accounts.name(i / FIGURES.length),
                                        FIGURES[i % FIGURES.length]),
                                figures[i]));
                figures[i] = 0;
            }
        }
        if (results != 0) {
            ledger.accept(Notices.count(Summary.RESULTS, results));
            results = 0;
        }
        others.forEach((name, amount) -> ledger.accept(Notices.count(name, amount)));
        others.clear();
    }
}
