package dev.weir.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobExecutionStatusEvent;
import org.apache.flink.core.execution.JobStatusChangedListener;
import org.apache.flink.core.execution.JobStatusChangedListenerFactory;

/**
 * Times a job from its start to its end. That leaves out the start of the embedded cluster and the
 * planning of SQL, which a job that is left running pays once.
 */
public final class Stopwatch implements JobStatusChangedListenerFactory {

    static final String STARTED = "STARTED";
    static final String MEASURED = "MEASURED";

    private static final OperatingSystemMXBean SYSTEM =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private static volatile long cpuAtStart;
    private static volatile long wallAtStart;
    private static volatile long compilerAtStart;

    static long cpuNanos() {
        return SYSTEM.getProcessCpuTime();
    }

    static void start() {
        System.out.println(STARTED);
        compilerAtStart = compilerNanos();
        cpuAtStart = cpuNanos();
        wallAtStart = System.nanoTime();
    }

    static void stop() {
        double cpu = (cpuNanos() - cpuAtStart) / 1e9;
        double wall = (System.nanoTime() - wallAtStart) / 1e9;
        System.out.println(
                MEASURED
                        + " "
                        + cpu
                        + " "
                        + wall
                        + " "
                        + (compilerNanos() - compilerAtStart) / 1e9);
    }

    /** The JVM's own figure is elapsed time, which counts waiting for a core. */
    private static long compilerNanos() {
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            return threads.mapToLong(Stopwatch::nanosIfCompiler).sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long nanosIfCompiler(Path thread) {
        try {
            return Files.readString(thread.resolve("comm")).contains("CompilerThre")
                    ? Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0])
                    : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    @Override
    public JobStatusChangedListener createListener(Context context) {
        return event -> {
            if (event instanceof JobExecutionStatusEvent change) {
                if (change.newStatus() == JobStatus.RUNNING) {
                    start();
                } else if (change.newStatus() == JobStatus.FINISHED) {
                    stop();
                }
            }
        };
    }
}
