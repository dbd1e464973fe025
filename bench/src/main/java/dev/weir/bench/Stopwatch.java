package dev.weir.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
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

    static void start() {
        System.out.println(STARTED);
        cpuAtStart = SYSTEM.getProcessCpuTime();
        wallAtStart = System.nanoTime();
    }

    static void stop() {
        double cpu = (SYSTEM.getProcessCpuTime() - cpuAtStart) / 1e9;
        System.out.println(MEASURED + " " + cpu + " " + (System.nanoTime() - wallAtStart) / 1e9);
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
