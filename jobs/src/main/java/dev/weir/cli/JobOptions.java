package dev.weir.cli;

import dev.weir.jobfile.JobFile;
import dev.weir.jobfile.Value;
import dev.weir.plan.Pipeline;
import dev.weir.plan.PipelineParser;
import dev.weir.plan.Reach;
import dev.weir.steps.Steps;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job file and its overrides, as every command that takes a job has them. */
final class JobOptions {

    @Parameters(index = "0", paramLabel = "JOB.yaml", description = "The job file.")
    Path file = Path.of("");

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description =
                    "Overrides a setting, as in inputs.orders.file=x.csv or steps.0.window.size=1h. An empty value removes it.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Option(names = "-D", paramLabel = "OPTION=VALUE", description = "Sets a Flink option.")
    Map<String, String> flink = new LinkedHashMap<>();

    Pipeline plan(Reach reach) {
        return Steps.PARSER.read(file, System.getenv(), overrides(Map.of()), reach);
    }

    /**
     * For a command that writes elsewhere: the job's outputs need not be reachable, nor their
     * variables set.
     */
    Pipeline planWithoutDestinations(Map<String, String> more, Reach reach) {
        return Steps.PARSER.readWithoutDestinations(file, System.getenv(), overrides(more), reach);
    }

    /**
     * For an embedded run, which has no cluster to configure the file systems of the job and of
     * these other places.
     */
    void loadFileSystems(@Nullable Object... others) {
        Value root = JobFile.read(file, System.getenv(), overrides(Map.of()));
        FileSystems.loadFor(
                List.of(
                        root.get("inputs").plain(),
                        root.get("outputs").plain(),
                        root.get("flink").plain(),
                        Arrays.toString(others)),
                PipelineParser.flinkOptions(root));
    }

    private Map<String, String> overrides(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(overrides);
        flink.forEach((option, value) -> all.put("flink." + option, value));
        all.putAll(more);
        return all;
    }
}
