package dev.weir.cli;

import dev.weir.plan.Pipeline;
import dev.weir.plan.Reach;
import dev.weir.steps.Steps;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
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

    private Map<String, String> overrides(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(overrides);
        flink.forEach((option, value) -> all.put("flink." + option, value));
        all.putAll(more);
        return all;
    }
}
