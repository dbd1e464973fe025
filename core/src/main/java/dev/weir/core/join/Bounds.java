package dev.weir.core.join;

import java.io.Serializable;

/** A pair is within the bounds if {@code lower <= rightTime - leftTime <= upper}. */
public record Bounds(long lower, long upper, long lateness) implements Serializable {

    /** The earliest time of a partner of a row at this time. */
    public long earliestPartner(boolean left, long time) {
        return left ? time + lower : time - upper;
    }

    public long latestPartner(boolean left, long time) {
        return left ? time + upper : time - lower;
    }

    /** The highest stamp that a partner may have. The row is freed when the watermark passes it. */
    public long expiry(boolean left, long time) {
        return latestPartner(left, time) + lateness;
    }
}
