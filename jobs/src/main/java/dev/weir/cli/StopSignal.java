package dev.weir.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Catches Ctrl-C and SIGTERM. A shutdown hook would race with Flink's, which delete its files. */
final class StopSignal implements AutoCloseable {

    private final AtomicBoolean raised = new AtomicBoolean();
    private final Map<Signal, SignalHandler> previous = new HashMap<>();

    StopSignal() {
        for (String name : List.of("INT", "TERM")) {
            Signal signal = new Signal(name);
            previous.put(
                    signal,
                    Signal.handle(
                            signal,
                            caught -> {
                                if (raised.getAndSet(true)) {
                                    System.exit(Weir.STOPPED);
                                }
                            }));
        }
    }

    boolean isRaised() {
        return raised.get();
    }

    @Override
    public void close() {
        previous.forEach(Signal::handle);
    }
}
