package dev.weir.job;

import dev.weir.connector.Destination;
import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.connector.OutputSchema;
import dev.weir.runtime.state.StateSignature;
import dev.weir.step.Step;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A job that has been checked and can be run.
 *
 * @param inputs those that it uses, the main one first
 * @param outputs by name; one that the job file does not give is absent
 * @param flink the job file's Flink options
 */
public record Plan(
        String name,
        List<Input> inputs,
        List<Step.OnRows> rowSteps,
        Step.Last last,
        Map<String, Destination> outputs,
        Map<String, String> flink,
        String outline) {

    public static final String RESULTS = "results";
    public static final String LATE = "late";
    public static final String REJECTED = "rejected";
    public static final List<String> OUTPUTS = List.of(RESULTS, LATE, REJECTED);

    public Input main() {
        return inputs.get(0);
    }

    public ZoneId zone() {
        return main().layout().zone();
    }

    public List<Step> steps() {
        return Stream.<Step>concat(rowSteps.stream(), Stream.of(last)).toList();
    }

    public Set<Step.Trait> traits() {
        return steps().stream().flatMap(step -> step.traits().stream()).collect(Collectors.toSet());
    }

    public boolean isBounded() {
        return inputs.stream().allMatch(Input::isBounded);
    }

    public boolean hasLateRows() {
        return traits().contains(Step.Trait.FINDS_LATE_ROWS)
                && inputs.stream().anyMatch(Input::hasLateRows);
    }

    public Plan withOutputs(Map<String, Destination> replaced) {
        return new Plan(name, inputs, rowSteps, last, replaced, flink, outline);
    }

    public Destination.Writing writing(String output) {
        OutputSchema shape =
                output.equals(RESULTS)
                        ? last.shape()
                        : output.equals(LATE) ? OutputSchema.LATE : OutputSchema.REJECTED;
        String what = main().origin().identity() + last.name() + new TreeMap<>(last.signature());
        return new Destination.Writing(
                output, shape, zone(), name + "-" + Integer.toHexString(what.hashCode()));
    }

    public StateSignature signature() {
        Map<String, String> settings = new TreeMap<>();
        settings.put("from", main().name());
        settings.put("the last step", last.name());
        inputs.stream()
                .filter(input -> input.origin() instanceof Feed)
                .forEach(
                        input -> settings.put("inputs." + input.name(), input.origin().identity()));
        for (Step step : steps()) {
            step.signature()
                    .forEach((name, value) -> settings.put(step.name() + "." + name, value));
        }
        return new StateSignature(settings, outline);
    }
}
