package dev.weir.core.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Words the message for a name that does not exist. */
public final class Names {

    private static final int MAX_COMPARED = 100;

    private Names() {}

    /**
     * For example {@code unknown column 'amout'; did you mean 'amount'? Choose from: id, amount}.
     */
    public static String unknown(String what, String name, Collection<String> valid) {
        String start = "unknown " + what + " '" + name + "'";
        if (valid.isEmpty()) {
            return start;
        }
        String choices = String.join(", ", valid);
        return nearest(name, valid)
                .map(near -> start + "; did you mean '" + near + "'? Choose from: " + choices)
                .orElse(start + "; choose from: " + choices);
    }

    /** The valid name that the fewest edits give, if it is near enough to be a slip. */
    public static Optional<String> nearest(String name, Collection<String> valid) {
        if (name.length() > MAX_COMPARED) {
            return Optional.empty();
        }
        return valid.stream()
                .min(Comparator.comparingInt(candidate -> edits(name, candidate)))
                .filter(
                        near ->
                                edits(name, near) <= Math.max(2, name.length() / 3)
                                        || near.contains(name));
    }

    private static int edits(String first, String second) {
        int[] costs = IntStream.rangeClosed(0, second.length()).toArray();
        for (int i = 1; i <= first.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= second.length(); j++) {
                int replaced =
                        diagonal + (first.regionMatches(true, i - 1, second, j - 1, 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, 1 + Math.min(costs[j], costs[j - 1]));
            }
        }
        return costs[second.length()];
    }
}
