package dev.weir.cli;

import dev.weir.core.row.Event;
import dev.weir.job.Plan;
import dev.weir.runtime.ledger.Tracer;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gathers the operators' notes, and prints them row by row. */
final class Trace {

    private static final int MAX_NOTES = 100_000;

    private final List<Tracer.Note> notes = new ArrayList<>();
    private final boolean onePartition;
    private long dropped;

    Trace(Plan plan) {
        this.onePartition = plan.inputs().size() == 1 && plan.main().feed().partitions() == 1;
    }

    void add(Tracer.Note note) {
        if (notes.size() < MAX_NOTES) {
            notes.add(note);
        } else {
            dropped++;
        }
    }

    void print(PrintWriter out) {
        if (onePartition) {
            // Operators run on their own threads. Stamps and positions restore the input's order.
            notes.sort(
                    Comparator.comparingLong(Tracer.Note::watermark)
                            .thenComparing(
                                    Tracer.Note::row, Comparator.nullsFirst(Event.BY_POSITION)));
        }
        Tracer.Note previous = null;
        for (Tracer.Note note : notes) {
            if (previous == null || !place(previous).equals(place(note))) {
                out.println(TextTable.printable(note.cause()));
            }
            if (!note.verb().isEmpty()) {
                out.printf("    %-9s %s%n", note.verb(), TextTable.printable(note.text().strip()));
            }
            previous = note;
        }
        if (dropped > 0) {
            out.println(dropped + " more lines are not shown; --trace is for small inputs.");
        }
        if (previous != null) {
            out.println();
        }
        notes.clear();
        dropped = 0;
    }

    private static List<?> place(Tracer.Note note) {
        Event row = note.row();
        return row == null
                ? List.of(note.watermark())
                : List.of(row.input(), row.partition(), row.offset());
    }
}
