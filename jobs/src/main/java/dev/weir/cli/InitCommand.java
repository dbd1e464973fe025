package dev.weir.cli;

import dev.weir.core.text.BadValue;
import dev.weir.jobfile.JobFileException;
import dev.weir.tools.init.JobDraft;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir init}. */
@Command(
        name = "init",
        description = "Samples a CSV or JSON file and prints a job file for it.",
        footer = {"", "Example: weir init export.csv > job.yaml && weir run job.yaml"})
final class InitCommand implements Callable<Integer> {

    @Spec private CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "FILE", description = "A file, folder or glob.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        try {
            JobDraft draft = JobDraft.of(file.toAbsolutePath().normalize());
            spec.commandLine().getOut().print(draft.yaml());
            draft.questions()
                    .forEach(
                            question ->
                                    spec.commandLine()
                                            .getErr()
                                            .println("warning: " + TextTable.printable(question)));
            return 0;
        } catch (BadValue e) {
            throw new JobFileException(file + ": " + e.reason());
        }
    }
}
