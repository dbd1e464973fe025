package dev.weir.job;

import dev.weir.connector.Console;
import dev.weir.connector.Destination;
import dev.weir.connector.Feed;
import dev.weir.connector.Input;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.core.text.Durations;
import dev.weir.runtime.ledger.Observer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A job's design in plain words. */
public final class Review {

    private Review() {}

    /** Sentences by heading: each input, step and output. */
    public static Map<String, List<String>> of(Plan plan) {
        Map<String, List<String>> review = new LinkedHashMap<>();
        plan.inputs().forEach(input -> review.put("input " + input.name(), input(input)));
        plan.steps().forEach(step -> review.put("step " + step.name(), step.review()));
        for (String name : Plan.OUTPUTS) {
            Destination output =
                    plan.outputs().getOrDefault(name, new Console(Observer.Handle.NONE));
            review.put(
                    "output " + name,
                    List.of(
                            name.equals(Plan.LATE) && !plan.hasLateRows()
                                    ? "No row of this job can be late."
                                    : "Goes to "
                                            + output.identity()
                                            + ". After a crash: "
                                            + output.guarantee()
                                            + "."));
        }
        return review;
    }

    private static List<String> input(Input input) {
        List<String> lines =
                new ArrayList<>(
                        List.of(
                                "Reads "
                                        + input.origin().identity()
                                        + (input.origin() instanceof Feed
                                                ? input.isBounded()
                                                        ? " to its end."
                                                        : ", and never ends."
                                                : " as rows need it.")));
        if (input.hasLateRows()) {
            lines.add(
                    "Its watermark is "
                            + Durations.text(input.watermarkWait())
                            + " behind the newest event, which delays results by as much.");
        } else if (input.layout().hasTime() && input.origin() instanceof Feed) {
            lines.add(
                    "It has no watermark-wait: no row is late, and windows, joins and keys stay open until its end.");
        }
        if (input.origin() instanceof KafkaFeed topic
                && !topic.isBounded()
                && input.layout().hasTime()) {
            lines.add(
                    topic.canStall()
                            ? "One silent partition holds back every result, because idle-timeout is never."
                            : "A partition that is silent for "
                                    + Durations.text(topic.idleTimeout())
                                    + " is left behind, and its rows may then be late.");
        }
        return lines;
    }
}
