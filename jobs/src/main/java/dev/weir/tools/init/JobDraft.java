package dev.weir.tools.init;

import dev.weir.connector.file.FileList;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Durations;
import dev.weir.format.json.JsonRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;

/** A job file that runs as it is, and shows where to go on. */
public record JobDraft(String yaml, List<String> questions) {

    private static final long[] LENGTHS = {
        1_000,
        10_000,
        60_000,
        300_000,
        3_600_000,
        Time.DAY,
        7 * Time.DAY,
        30 * Time.DAY,
        365 * Time.DAY
    };
    private static final int WINDOWS_WANTED = 50;
    private static final Pattern IDENTIFIER =
            Pattern.compile("(?i).*(id|no|number|code|key|zip|year)|.*(time|date).*");

    public static JobDraft of(Path file) throws IOException, BadValue {
        Sample sample =
                Sample.of(
                        FileList.of(file).stream()
                                .findFirst()
                                .orElseThrow(() -> new BadValue("the folder has no files")));
        List<Guess> columns =
                sample.columns().stream()
                        .map(column -> Guess.of(column, sample.decimalCommaIsLikely()))
                        .toList();
        if (columns.isEmpty()) {
            throw new BadValue(
                    "no records were found in it; give CSV with a header, JSON Lines, or a JSON array of objects");
        }
        StringBuilder yaml =
                new StringBuilder(
                        "# Types are guessed from the first records. Remove the columns that the job does not need.\n");
        yaml.append(
                        "time-zone: UTC    # for times without a zone, and for where a day starts\ninputs:\n  events:\n    file: ")
                .append(quoted(file.toString()))
                .append('\n');
        yaml.append(sample.header() ? "" : "    header: false\n").append("    columns:\n");
        columns.forEach(column -> yaml.append("      ").append(declaration(column)).append('\n'));

        String total =
                columns.stream()
                        .filter(guess -> guess.type().isNumber())
                        .filter(guess -> !IDENTIFIER.matcher(guess.column().name()).matches())
                        .min(Comparator.comparing(guess -> guess.type().isInteger()))
                        .map(guess -> "avg(" + guess.column().name() + ")")
                        .map(average -> "        average: " + quoted(average) + "\n")
                        .orElse("");
        String aggregates = "      aggregates:\n        rows: count()\n" + total;
        Comparator<Guess> finest =
                Comparator.comparing(guess -> guess.type().equals(Type.TIMESTAMP));
        Guess time =
                columns.stream()
                        .filter(guess -> guess.type().isTime())
                        .max(finest.thenComparingInt(guess -> guess.times().size()))
                        .orElse(null);
        if (time == null) {
            yaml.append(
                    "# No column looks like a time, so there are no windows. Declare one as TIMESTAMP and name it in time:.\nsteps:\n  - running:\n      ttl: forever\n");
        } else {
            LongSummaryStatistics range =
                    time.times().stream().mapToLong(Long::longValue).summaryStatistics();
            long size =
                    lengthOf(
                            range.getCount() == 0
                                    ? Time.DAY
                                    : (range.getMax() - range.getMin()) / WINDOWS_WANTED);
            yaml.append("    time: ")
                    .append(quoted(time.column().name()))
                    .append(
                            "\n    # watermark-wait: 1 min    # without it no row is late; weir advise suggests one\n")
                    .append("steps:\n  - window:\n      type: tumbling\n      size: ")
                    .append(
                            Durations.text(
                                    time.type().equals(Type.DATE)
                                            ? Math.max(size, Time.DAY)
                                            : size))
                    .append("\n      # key: [a_column]\n");
        }
        return new JobDraft(
                yaml + aggregates,
                columns.stream()
                        .filter(column -> column.question() != null)
                        .map(column -> column.column().name() + ": " + column.question())
                        .toList());
    }

    private static long lengthOf(long least) {
        return Arrays.stream(LENGTHS)
                .filter(length -> length >= least)
                .findFirst()
                .orElse(LENGTHS[LENGTHS.length - 1]);
    }

    private static String declaration(Guess guess) {
        Sample.Observed column = guess.column();
        boolean plain = column.from().equals(column.name());
        String from = plain ? "" : ", from: " + quoted(column.from());
        if (guess.question() != null) {
            return quoted(column.name())
                    + ": {type: "
                    + guess.type()
                    + from
                    + ", format: null}    # "
                    + guess.question().replaceAll("\\R", " ");
        }
        return quoted(column.name())
                + ": "
                + (plain ? guess.type() : "{type: " + guess.type() + from + "}");
    }

    private static String quoted(String text) {
        return text.matches("[\\p{L}/_][\\p{L}\\d_./()-]*") && !text.equals("null")
                ? text
                : JsonRows.tree(text, false);
    }
}
