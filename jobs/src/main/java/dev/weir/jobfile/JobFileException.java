package dev.weir.jobfile;

/** A job that cannot be run as written. Each line of the message is one mistake. */
public final class JobFileException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public JobFileException(String message) {
        super(message, null, false, false);
    }
}
