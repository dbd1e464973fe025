package dev.weir.runtime;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.runtime.ledger.Counters;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Warns where rows are matched by blank text, which more often means "no value" than it names
 * something.
 *
 * @param warnings one for each column of the key
 */
public record BlankKeys(List<String> warnings) implements Serializable {
    public static final BlankKeys ALLOWED = new BlankKeys(List.of());

    public static BlankKeys of(String step, Schema key) {
        return key.columns().stream().noneMatch(column -> column.type().equals(Type.STRING))
                ? ALLOWED
                : new BlankKeys(
                        key.names().stream()
                                .map(
                                        name ->
                                                step
                                                        + " takes blank text in '"
                                                        + name
                                                        + "' for a key like any other; if it means no value, give its input nulls: [\"\"]")
                                .toList());
    }

    void check(@Nullable Object[] key, Counters counters) {
        for (int i = 0; i < warnings.size(); i++) {
            if (key[i] instanceof String text && text.isBlank()) {
                counters.warn(warnings.get(i));
            }
        }
    }
}
