package dev.weir.core.window;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Maps between instants and a zone's local milliseconds, never going back in either direction.
 * Local times that a clock change skips all map to the change; repeated ones map to their first
 * occurrence.
 */
record WallClock(ZoneId zone) implements Serializable {

    /** The greatest local time whose instant is at or before this one. */
    long local(long time) {
        ZoneRules rules = zone.getRules();
        Instant instant = Instant.ofEpochMilli(time);
        ZoneOffset offset = rules.getOffset(instant);
        long local = time + millis(offset);
        ZoneOffsetTransition change = rules.getTransition(dateTime(local));
        if (change != null && offset.equals(change.getOffsetAfter())) {
            return change.getInstant().toEpochMilli() + millis(change.getOffsetBefore()) - 1;
        }
        return local;
    }

    long instant(long local) {
        ZoneRules rules = zone.getRules();
        LocalDateTime dateTime = dateTime(local);
        ZoneOffsetTransition change = rules.getTransition(dateTime);
        if (change != null && change.isGap()) {
            return change.getInstant().toEpochMilli();
        }
        return local - millis(rules.getOffset(dateTime));
    }

    private static LocalDateTime dateTime(long local) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(local), ZoneOffset.UTC);
    }

    private static long millis(ZoneOffset offset) {
        return 1000L * offset.getTotalSeconds();
    }
}
