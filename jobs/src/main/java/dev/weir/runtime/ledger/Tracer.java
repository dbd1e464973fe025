package dev.weir.runtime.ledger;

import dev.weir.core.row.Event;
import dev.weir.core.row.Key;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.format.json.JsonRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells an observer, for {@code --trace}, what one operator does and what made it do so. */
public final class Tracer {

    /**
     * One thing that happened.
     *
     * @param watermark the row's stamp, or the watermark that moved
     * @param row the row that caused it, or null if the watermark did
     */
    public record Note(
            long watermark, @Nullable Event row, String cause, String verb, String text) {}

    private record PageId(Key key, long id) {}

    private final Accounts accounts;
    private final Map<PageId, List<String>> pages = new HashMap<>();
    private @Nullable Event row;
    private long watermark;

    Tracer(Accounts accounts) {
        this.accounts = accounts;
    }

    public void about(Event cause) {
        row = cause;
        watermark = cause.stamp();
    }

    public void aboutWatermark(long time) {
        row = null;
        watermark = time;
        if (time > Time.START) {
            note("", "");
        }
    }

    public void note(String verb, String text) {
        accounts.tracer().get().onTrace(new Note(watermark, row, cause(), verb, text));
    }

    void sent(@Nullable Object[] result) {
        accounts.tracer()
                .get()
                .onTrace(
                        new Note(
                                watermark,
                                row,
                                cause(),
                                "sent",
                                new JsonRows(accounts.results(), accounts.zone()).text(result)));
    }

    private String cause() {
        if (row == null) {
            return watermark == Time.END
                    ? "end of input"
                    : "watermark moves to " + Time.format(watermark, accounts.zone());
        }
        Schema schema = accounts.inputs().get(row.input()).schema();
        return accounts.position(row)
                + (row.isRow()
                        ? " " + new JsonRows(schema, accounts.zone()).text(row.values())
                        : "");
    }

    /** Notes what a page holds now; nothing, if it has been deleted. */
    public void page(Key key, long id, List<String> lines) {
        List<String> before =
                Objects.requireNonNullElse(
                        lines.isEmpty()
                                ? pages.remove(new PageId(key, id))
                                : pages.put(new PageId(key, id), lines),
                        List.of());
        if (!lines.equals(before)) {
            (lines.isEmpty() ? before : lines)
                    .forEach(
                            line ->
                                    note(
                                            lines.isEmpty() ? "deleted" : "open",
                                            key.values().length == 0 ? line : key + " " + line));
        }
    }
}
