package dev.weir.core.row;

import java.io.Serializable;

/** Names the place of a record: {@code orders.csv:7} or {@code orders/3@1207}. */
public interface Positions extends Serializable {
    String of(int partition, long offset);
}
