package dev.weir.core.rule;

import dev.weir.core.row.Key;

/** The context of a rule that one subtask runs, and that can therefore act under any key. */
public interface AllKeys extends KeyContext {

    /** Runs an action under another key, and comes back to this one. */
    void visit(Key other, Runnable action);

    /** The same for each key that has a page. The rule must hold no page meanwhile. */
    void visitAll(Runnable action);
}
