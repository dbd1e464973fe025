package dev.weir.plan;

import dev.weir.core.row.Time;
import dev.weir.jobfile.Value;

/** Reads the settings that several steps have. */
public final class Settings {

    private Settings() {}

    public static long ttl(Value step, Scope scope) {
        Value ttl =
                step.require(
                        "ttl",
                        "say how long a key is kept after its newest event, such as 30 d, or write forever");
        long millis = ttl.durationOr("forever");
        if (ttl.isGood() && millis != Time.FOREVER) {
            scope.requireTime(ttl);
        }
        return millis;
    }
}
