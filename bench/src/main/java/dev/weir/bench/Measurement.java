package dev.weir.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What one run of a contender cost, as its log tells. Checkpoints are medians over the run. */
record Measurement(
        double cpuSeconds,
        double wallSeconds,
        double compilerSeconds,
        int checkpoints,
        double checkpointBytes,
        double checkpointMillis,
        double peakMegabytes) {

    static final Pattern CHECKPOINT =
            Pattern.compile(
                    "Completed checkpoint \\d+ for job \\w+ \\((\\d+) bytes, checkpointDuration=(\\d+)");

    static Measurement of(String log) {
        String last = log.substring(log.lastIndexOf(Stopwatch.STARTED));
        MatchResult times = first(Stopwatch.MEASURED + " (\\S+) (\\S+) (\\S+)", last);
        List<MatchResult> checkpoints = CHECKPOINT.matcher(last).results().toList();
        return new Measurement(
                Double.parseDouble(times.group(1)),
                Double.parseDouble(times.group(2)),
                Double.parseDouble(times.group(3)),
                checkpoints.size(),
                median(checkpoints, found -> Double.parseDouble(found.group(1))),
                median(checkpoints, found -> Double.parseDouble(found.group(2))),
                Double.parseDouble(first("VmHWM:\\s*(\\d+)", last).group(1)) / 1024);
    }

    static MatchResult first(String regex, String log) {
        return Pattern.compile(regex)
                .matcher(log)
                .results()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The run failed:\n" + log));
    }

    static <T> double median(List<T> items, ToDoubleFunction<T> figure) {
        return items.stream()
                .mapToDouble(figure)
                .sorted()
                .skip(items.size() / 2)
                .findFirst()
                .orElse(0);
    }
}
