package dev.weir.core.top;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Page;
import dev.weir.core.rule.Sorted;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One group's best rows in order, with the revision that each rank has reached. */
final class Podium implements Page {
    final List<Candidate> rows;
    final List<Long> revisions = new ArrayList<>();

    /** The rows below the top, any of which may move up. */
    final Sorted<Candidate> reserve;

    long due = Time.NONE;
    private long weight = 120;

    Podium(List<Candidate> rows, Ranking ranking) {
        this.reserve = new Sorted<>(ranking, 0);
        this.rows = rows;
        rows.forEach(row -> weight += 24 + row.weight());
    }

    void add(int index, Candidate row) {
        rows.add(index, row);
        weight += 24 + row.weight();
    }

    Candidate remove(int index) {
        weight -= 24 + rows.get(index).weight();
        return rows.remove(index);
    }

    @Override
    public long due() {
        return due;
    }

    @Override
    public long weight() {
        return weight + reserve.weight();
    }

    @Override
    public void write(BytesOut out) {
        out.writeList(rows, Candidate::write);
        out.writeValues(revisions.toArray());
        reserve.write(out);
        out.writeLong(Time.END - due);
    }

    static Podium read(BytesIn in, Ranking ranking) {
        Podium podium = new Podium(in.readList(Candidate::read), ranking);
        Arrays.stream(in.readValues())
                .forEach(revision -> podium.revisions.add((Long) requireNonNull(revision)));
        podium.reserve.read(in);
        podium.due = Time.END - in.readLong();
        return podium;
    }
}
