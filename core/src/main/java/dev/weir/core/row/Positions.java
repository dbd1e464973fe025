package dev.weir.core.row;

import java.io.Serializable;

/** Names the place of a record: {@code orders.csv:7} or {@code orders/3@1207}. */
public interface Positions extends Serializable {
    /** The source is an event's {@link Event#source}. */
    String of(String source, int partition, long offset);
}
