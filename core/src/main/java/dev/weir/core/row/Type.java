package dev.weir.core.row;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column's type. Values are held as String, Boolean, Double, BigDecimal (at the type's scale),
 * List, or Long: INT, BIGINT, DATE in days and TIMESTAMP in milliseconds since the epoch.
 */
public record Type(Kind kind, int precision, int scale, @Nullable Type element)
        implements Serializable {

    /** Only steps make a LIST. A JSON value is held as its compact text. */
    public enum Kind {
        STRING,
        BOOLEAN,
        INT,
        BIGINT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIMESTAMP,
        LIST,
        JSON
    }

    public static final int MAX_PRECISION = 38;

    public static final Type STRING = of(Kind.STRING);
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type INT = of(Kind.INT);
    public static final Type BIGINT = of(Kind.BIGINT);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type JSON = of(Kind.JSON);

    private static Type of(Kind kind) {
        return new Type(kind, 0, 0, null);
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, null);
    }

    /** The type for another system's decimal, which may have more digits than a DECIMAL. */
    public static Type forDecimal(int precision, int scale) {
        return scale > MAX_PRECISION ? DOUBLE : decimal(Math.min(precision, MAX_PRECISION), scale);
    }

    public static Type listOf(Type element) {
        return new Type(Kind.LIST, 0, 0, element);
    }

    public boolean isInteger() {
        return kind == Kind.INT || kind == Kind.BIGINT;
    }

    public boolean isNumber() {
        return isInteger() || kind == Kind.DOUBLE || kind == Kind.DECIMAL;
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    /** Whether equal values of the two types make equal keys. */
    public boolean matches(Type other) {
        return (kind == other.kind && Objects.equals(element, other.element))
                || (isInteger() && other.isInteger());
    }

    /** The type that holds the values of this one and of one that it {@link #matches}. */
    public Type widenedTo(Type other) {
        if (equals(other)) {
            return this;
        }
        return isInteger() ? BIGINT : decimal(MAX_PRECISION, Math.max(scale, other.scale));
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case LIST -> "ARRAY<" + element + ">";
            default -> kind.name();
        };
    }
}
