package dev.weir.core.aggregate;

/** An accumulator that can take a value back, and is then exactly as if it had never been added. */
public interface Retractable extends Accumulator {

    void retract(Object value);
}
