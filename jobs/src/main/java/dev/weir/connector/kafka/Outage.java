package dev.weir.connector.kafka;

import dev.weir.runtime.ledger.Observer;

/** Tells the user, again and again, that the job waits for a server; and then that it goes on. */
final class Outage {
    private static final long NEXT_WARNING_MILLIS = 60_000;

    private final String subject;
    private final String verb;
    private final long patienceMillis;
    private final Observer observer;
    private long warnAt;
    private boolean warned;

    /**
     * It says that {@code subject} cannot be {@code verb}, once that has lasted {@code
     * patienceMillis}.
     */
    Outage(Object subject, String verb, long patienceMillis, Observer observer) {
        this.subject = subject.toString();
        this.verb = verb;
        this.patienceMillis = patienceMillis;
        this.observer = observer;
        this.warnAt = EndsProbe.now() + patienceMillis;
    }

    void noteSilence(String cause) {
        if (EndsProbe.now() >= warnAt) {
            warnAt = EndsProbe.now() + NEXT_WARNING_MILLIS;
            warned = true;
            observer.onWarning(
                    subject + " cannot be " + verb + ", and the job waits for it: " + cause);
        }
    }

    void noteAnswer() {
        warnAt = EndsProbe.now() + patienceMillis;
        if (warned) {
            warned = false;
            observer.onWarning(subject + " can be " + verb + " again");
        }
    }
}
