package dev.weir.core.activeset;

import dev.weir.core.row.BytesIn;
import dev.weir.core.row.BytesOut;
import dev.weir.core.row.Placed;
import dev.weir.core.row.Values;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Each member's newest event. Inactive members stay, so that an older activation changes nothing.
 */
public final class Members {

    private final NavigableMap<Object, Placed> newest = new TreeMap<>(Values::compare);
    private long weight = 64;

    /** Takes an event whose value says whether the member is active. True if the list changed. */
    public boolean apply(Object member, Placed event) {
        Placed before = newest.get(member);
        if (before != null && before.compareTo(event) > 0) {
            return false;
        }
        newest.put(member, event);
        weight += before == null ? 88 + Values.weight(member) : 0;
        return isActive(event) != (before != null && isActive(before));
    }

    public void merge(Members other) {
        other.newest.forEach(this::apply);
    }

    private static boolean isActive(Placed event) {
        return Boolean.TRUE.equals(event.value());
    }

    /** In sorted order. */
    public List<Object> active() {
        return newest.entrySet().stream()
                .filter(member -> isActive(member.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean isEmpty() {
        return newest.isEmpty();
    }

    long weight() {
        return weight;
    }

    public void write(BytesOut out) {
        out.writeLong(newest.size());
        newest.forEach(
                (member, event) -> {
                    out.writeValue(member);
                    event.write(out);
                });
    }

    public static Members read(BytesIn in) {
        Members members = new Members();
        for (int left = in.readInt(); left > 0; left--) {
            members.apply(in.readPresentValue(), Placed.read(in));
        }
        return members;
    }
}
