package dev.weir.runtime.ledger;

import dev.weir.core.rule.Figure;
import dev.weir.format.json.JsonRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ledger's totals. The names of the counts are a stored format.
 *
 * @param examples for each cause of rejection, where it was first seen and in what words
 */
public record Summary(Accounts accounts, Map<String, Long> counts, Map<String, String> examples)
        implements Serializable {

    static final String RESULTS = "results";
    static final String WARNING = "warning/";
    static final String CAUSE = "cause/";

    /** Rejections that differ only in their values. */
    public record Cause(long rows, String example) {}

    static String figure(String input, Figure figure) {
        return figure.label() + "/" + input;
    }

    static String seen(String input, String column) {
        return "seen/" + input + "/" + column;
    }

    public List<String> inputs() {
        return accounts.inputs().stream().map(Accounts.Account::name).toList();
    }

    public long get(String input, Figure figure) {
        return counts.getOrDefault(figure(input, figure), 0L);
    }

    public long total(Figure figure) {
        return inputs().stream().mapToLong(input -> get(input, figure)).sum();
    }

    public long results() {
        return counts.getOrDefault(RESULTS, 0L);
    }

    /** The inputs that had records and no row, which makes a run a failure. */
    public List<String> whollyRejected() {
        return inputs().stream()
                .filter(
                        input ->
                                get(input, Figure.READ) > 0
                                        && get(input, Figure.READ) == get(input, Figure.REJECTED))
                .toList();
    }

    /** The commonest first. */
    public List<Cause> causes() {
        return examples.entrySet().stream()
                .map(cause -> new Cause(counts.getOrDefault(cause.getKey(), 0L), cause.getValue()))
                .sorted(Comparator.comparingLong(Cause::rows).reversed())
                .toList();
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        counts.forEach(
                (name, times) -> {
                    if (name.startsWith(WARNING)) {
                        warnings.add(
                                name.substring(WARNING.length())
                                        + (times == 1 ? " (once)" : " (" + times + " times)"));
                    }
                });
        for (Accounts.Account input : accounts.inputs()) {
            List<String> empty =
                    input.schema().names().stream()
                            .filter(column -> !counts.containsKey(seen(input.name(), column)))
                            .toList();
            if (!empty.isEmpty()
                    && get(input.name(), Figure.READ) > get(input.name(), Figure.REJECTED)) {
                warnings.add(
                        "no record of "
                                + input.name()
                                + " had a value for '"
                                + String.join("', '", empty)
                                + "'; check the spelling and case, or the from: path");
            }
        }
        return warnings;
    }

    public String json() {
        Map<String, Object> inputs = new LinkedHashMap<>();
        for (String input : inputs()) {
            Map<String, Long> figures = new LinkedHashMap<>();
            for (Figure figure : Figure.values()) {
                figures.put(figure.label(), get(input, figure));
            }
            inputs.put(input, figures);
        }
        Map<String, Object> summary = new LinkedHashMap<>();
        summary.put("inputs", inputs);
        summary.put(RESULTS, results());
        return JsonRows.tree(summary, false);
    }
}
