package dev.weir.connector;

import dev.weir.core.row.Positions;

/** Where an input's records are. */
public interface Origin {

    /** What stored positions refer to, for people to read. Never a secret. */
    String identity();

    Positions positions();

    /**
     * Tells what it holds now from what another of its name does, for people to read. Empty if
     * unknown.
     */
    default String content() {
        return "";
    }

    /** Whether it is on a server, whose failures may pass. */
    default boolean isRemote() {
        return true;
    }
}
