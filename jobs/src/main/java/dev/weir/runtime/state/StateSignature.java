package dev.weir.runtime.state;

import dev.weir.wire.Codec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give a job's stored state its meaning, such as "window.size" and "5 min". They
 * are kept in that state, and a restore under other settings is refused before any row is read.
 *
 * @param outline the job file without its connections, from which {@code weir state} reads pages
 */
public record StateSignature(Map<String, String> settings, String outline) implements Serializable {

    public static final String STATE = "meaning";

    /** A restore that is refused. Restarting cannot help. */
    @ThrowableAnnotation(ThrowableType.NonRecoverableError)
    public static final class Changed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Changed(String message) {
            super(message, null, false, false);
        }
    }

    public StateSignature with(String name, String value) {
        Map<String, String> more = new TreeMap<>(settings);
        more.put(name, value);
        return new StateSignature(more, outline);
    }

    /**
     * Compares with the restored settings, stores these, and says whether any were restored. A row
     * is the outline, then pairs.
     */
    public boolean guard(OperatorStateStore store) throws Exception {
        ListState<@Nullable Object[]> state =
                store.getListState(new ListStateDescriptor<>(STATE, Codec.ROW.info()));
        boolean restored = false;
        for (@Nullable Object[] row : state.get()) {
            restored = true;
            Map<String, String> before = new TreeMap<>();
            for (int i = 1; i < row.length; i += 2) {
                before.put((String) row[i], (String) row[i + 1]);
            }
            compare(before);
        }
        List<Object> row = new ArrayList<>(List.of(outline));
        settings.forEach((name, value) -> Collections.addAll(row, name, value));
        state.update(Collections.singletonList(row.toArray()));
        return restored;
    }

    /** A step or input that is new has no state yet, so only what was there is compared. */
    private void compare(Map<String, String> before) {
        List<String> changes = new ArrayList<>();
        before.forEach(
                (name, was) -> {
                    String now = settings.get(name);
                    if (!was.equals(now) && (now == null || !onlyGainsPlaces(was, now))) {
                        changes.add(
                                name
                                        + " was "
                                        + was
                                        + (now == null ? " and is gone" : " and is now " + now));
                    }
                });
        if (!changes.isEmpty()) {
            throw new Changed(
                    "the stored state does not fit the job file: "
                            + String.join("; ", changes)
                            + ". Undo the edit, or start without the old state");
        }
    }

    /**
     * Stored decimals stay right where their column gets more decimal places, as a wide product
     * that 0.1.0 cut to six does.
     */
    private static boolean onlyGainsPlaces(String was, String now) {
        return now.matches(
                Pattern.quote(was)
                        .replace("DECIMAL(38,6)", "\\EDECIMAL\\(38,([6-9]|\\d\\d)\\)\\Q"));
    }
}
