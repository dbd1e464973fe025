package dev.weir.core.join;

import dev.weir.core.rule.KeyContext;
import dev.weir.core.text.BadValue;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A further condition on a join's pair, which it is given as the row that it would become. */
public interface PairCondition extends Serializable {
    boolean holds(@Nullable Object[] pair) throws BadValue;

    /** Whether it holds. A pair on which it fails is no match. */
    default boolean admits(@Nullable Object[] pair, KeyContext context) {
        try {
            return holds(pair);
        } catch (BadValue e) {
            context.warn(
                    "a join's where could not be worked out for a pair, which is then no match; guard it with CASE or TRY_CAST");
            return false;
        }
    }
}
