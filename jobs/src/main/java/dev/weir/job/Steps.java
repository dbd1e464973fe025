package dev.weir.job;

import dev.weir.connector.OutputSchema;
import dev.weir.core.row.Schema;
import dev.weir.jobfile.Value;
import dev.weir.step.Step;
import dev.weir.step.StepContext;
import dev.weir.steps.activeset.ActiveSetStep;
import dev.weir.steps.alert.AlertStep;
import dev.weir.steps.deduplicate.DeduplicateStep;
import dev.weir.steps.expression.ExpressionStep;
import dev.weir.steps.join.JoinStep;
import dev.weir.steps.lookup.LookupStep;
import dev.weir.steps.running.RunningStep;
import dev.weir.steps.window.WindowStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The registry of steps: a new one is a package and a line here. */
public final class Steps {

    /** Reads a step's settings. It may give null once it has reported a problem. */
    public interface Parser {
        @Nullable Step parse(Value settings, StepContext context);
    }

    /** A kind of step, and the keys of its settings; none where the user names them. */
    public record Kind(String name, List<String> keys, Parser parser) {}

    public static final List<Kind> KINDS =
            List.of(
                    new Kind("where", List.of(), ExpressionStep::where),
                    new Kind("compute", List.of(), ExpressionStep::compute),
                    new Kind("deduplicate", DeduplicateStep.KEYS, DeduplicateStep::parse),
                    new Kind("lookup", LookupStep.KEYS, LookupStep::parse),
                    new Kind("window", WindowStep.KEYS, WindowStep::parse),
                    new Kind("running", RunningStep.KEYS, RunningStep::parse),
                    new Kind("join", JoinStep.KEYS, JoinStep::parse),
                    new Kind("active-set", ActiveSetStep.KEYS, ActiveSetStep::parse),
                    new Kind("alert", AlertStep.KEYS, AlertStep::parse));

    private Steps() {}

    /** The job's steps, always ending in a last one. */
    static List<Step> parse(Value list, StepContext context) {
        List<String> names = KINDS.stream().map(Kind::name).toList();
        List<Step> steps = new ArrayList<>();
        Step.Last last = null;
        for (Value item : list.items()) {
            if (item.allow(names).entries().size() != 1) {
                item.fail(
                        "each step is one item of the list, as in '- window: ...', with its settings indented under it");
            }
            for (Kind kind : KINDS) {
                Value settings =
                        item.entries().stream()
                                .filter(entry -> entry.name().equals(kind.name))
                                .findFirst()
                                .orElse(null);
                if (settings == null) {
                    continue;
                }
                if (last != null) {
                    settings.fail(
                            "no step can follow '"
                                    + last.name()
                                    + "'; move it up, or make a second job that reads this one's results");
                }
                Step step = kind.parser.parse(settings, context);
                if (step instanceof Step.OnRows onRows) {
                    steps.add(onRows);
                    context.advance(onRows.schema());
                    requireDistinct(onRows.schema(), settings);
                } else if (step instanceof Step.Last found) {
                    last = found;
                    requireDistinct(found.shape().schema(), settings);
                }
            }
        }
        steps.add(last != null ? last : new PassStep(OutputSchema.appended(context.schema())));
        return steps;
    }

    private static void requireDistinct(Schema columns, Value step) {
        Set<String> seen = new HashSet<>();
        columns.names().stream()
                .filter(name -> !seen.add(name))
                .forEach(
                        name ->
                                step.failAlso(
                                        "the result would have two columns named '"
                                                + name
                                                + "'; rename one"));
    }
}
