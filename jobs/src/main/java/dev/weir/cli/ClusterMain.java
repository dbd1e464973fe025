package dev.weir.cli;

import dev.weir.compose.Composer;
import dev.weir.compose.FlinkOptions;
import dev.weir.compose.Safety;
import dev.weir.jobfile.JobFileException;
import dev.weir.plan.Pipeline;
import dev.weir.plan.Reach;
import dev.weir.runtime.ledger.Ledger;
import dev.weir.runtime.ledger.Observer;
import java.util.List;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.client.program.ProgramParametrizationException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The entry point of {@code flink run weir-jobs.jar JOB.yaml}, in session and application mode. */
@Command(name = "flink run weir-jobs.jar")
public final class ClusterMain {

    @Mixin private JobOptions job = new JobOptions();

    private ClusterMain() {}

    public static void main(String[] args) throws Exception {
        ClusterMain main = new ClusterMain();
        try {
            new CommandLine(main).setExpandAtFiles(false).parseArgs(args);
            main.submit();
        } catch (JobFileException | CommandLine.ParameterException e) {
            // Flink's client prints this one kind of exception without a stack trace, and exits.
            throw new ProgramParametrizationException(e.getMessage());
        }
    }

    private void submit() throws Exception {
        Pipeline plan = job.plan(Reach.SERVERS);
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Configuration options = FlinkOptions.of(plan, env.getConfiguration().toMap());
        // With high availability, an application's main runs again after a JobManager fails over.
        boolean recovering =
                HighAvailabilityMode.isHighAvailabilityModeActivated(options)
                        && "embedded".equals(options.get(DeploymentOptions.TARGET));
        Safety.enforce(
                job.file,
                plan,
                options,
                recovering || options.contains(StateRecoveryOptions.SAVEPOINT_PATH),
                false);
        env.configure(options);
        Composer.build(plan, env, Observer.Handle.NONE);
        JobExecutionResult result = env.execute(plan.name());
        if (result.isJobExecutionResult()
                && result.getAllAccumulatorResults().get(Ledger.ACCUMULATOR)
                        instanceof List<?> summary) {
            summary.forEach(System.out::println);
        }
    }
}
