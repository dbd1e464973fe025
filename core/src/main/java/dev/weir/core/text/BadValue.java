package dev.weir.core.text;

import static java.util.Objects.requireNonNull;

import dev.weir.core.row.Type;

/** Text that cannot be taken. The message is for the user, and there is no stack trace. */
public final class BadValue extends Exception {

    private static final long serialVersionUID = 1L;
    private static final int MAX_SHOWN = 60;

    private final boolean passing;

    public BadValue(String message) {
        this(message, false);
    }

    private BadValue(String message, boolean passing) {
        super(message, null, false, false);
        this.passing = passing;
    }

    /** A server's silence, which may end without any edit. */
    public static BadValue passing(String message) {
        return new BadValue(message, true);
    }

    public boolean isPassing() {
        return passing;
    }

    /** The same, with the place in front. */
    public BadValue at(String place) {
        return new BadValue(place + ": " + reason(), passing);
    }

    /** For example {@code 'abc' is not a BIGINT}. Long text is cut. */
    public static BadValue of(String text, String complaint) {
        String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return new BadValue("'" + shown + "' " + complaint);
    }

    static BadValue notA(Type type, String text) {
        return of(text, (type.kind() == Type.Kind.INT ? "is not an " : "is not a ") + type);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
