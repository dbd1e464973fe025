package dev.weir.core.text;

import static java.util.Objects.requireNonNull;

/** A setting that does not fit the others of its step. There is no stack trace. */
public final class BadSetting extends Exception {

    private static final long serialVersionUID = 1L;

    private final String setting;

    /** {@code setting} is spelt as in a job file. */
    public BadSetting(String setting, String reason) {
        super(reason, null, false, false);
        this.setting = setting;
    }

    public String setting() {
        return setting;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
