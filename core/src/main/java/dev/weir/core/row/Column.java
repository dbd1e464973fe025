package dev.weir.core.row;

import java.io.Serializable;

/** A named, typed place in a row. */
public record Column(String name, Type type) implements Serializable {
    @Override
    public String toString() {
        return name + " " + type;
    }
}
