package dev.weir.steps.alert;

import static dev.weir.testing.Scenario.line;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.alert.AlertRule;
import dev.weir.core.alert.Thresholds;
import dev.weir.core.row.Event;
import dev.weir.core.row.Type;
import dev.weir.core.rule.Figure;
import dev.weir.core.window.WindowGrid;
import dev.weir.testing.Harness;
import dev.weir.testing.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Alerts against a model that walks each key's time, a millisecond at a time. */
class AlertPropertiesTest {

    private static final int HORIZON = 1500;

    @Property(tries = 300, seed = "9")
    void alertsFollowTheRules(@ForAll long seed, @ForAll @IntRange(min = 1, max = 3) int partitions)
            throws Exception {
        Scenario scenario = new Scenario(seed, partitions, 1, true);
        Random random = scenario.random;
        long every = 1 + random.nextInt(6);
        long over = every + random.nextInt(20);
        Thresholds limits =
                new Thresholds(
                        1 + random.nextInt(3),
                        4,
                        random.nextBoolean() ? null : 2.5,
                        random.nextInt(10),
                        1 + random.nextInt(30));
        scenario.actions.add(scenario.actions.size() - 1, new Scenario.Advance(HORIZON));

        List<String> expected = new ArrayList<>();
        int stillRemembered = 0;
        for (List<Event> rows :
                scenario.rows.stream()
                        .collect(Collectors.groupingBy(row -> line(row.value(0))))
                        .values()) {
            Object key = rows.get(0).value(0);
            Set<Long> heard =
                    rows.stream()
                            .map(row -> Math.max(row.time(), row.stamp()))
                            .collect(Collectors.toSet());
            boolean firing = false;
            Long since = null;
            Long lastHeard = null;
            for (long now = -200; now < HORIZON; now++) {
                long end = now;
                if (lastHeard != null && now == lastHeard + limits.noDataAfter() + 1) {
                    expected.add(line(key, "no-data", now - 1));
                    since = null;
                }
                lastHeard = heard.contains(now) ? (Long) now : lastHeard;
                var window =
                        rows.stream()
                                .filter(
                                        row ->
                                                end - over <= row.time()
                                                        && row.time() < end
                                                        && row.stamp() < end)
                                .mapToLong(Scenario::value)
                                .summaryStatistics();
                if ((end - over) % every != 0 || window.getCount() < limits.minSamples()) {
                    continue;
                }
                since =
                        window.getAverage() <= 4 || firing
                                ? null
                                : since == null ? (Long) end : since;
                if (firing
                        ? (limits.clearBelow() == null
                                ? window.getAverage() <= 4
                                : window.getAverage() < 2.5)
                        : since != null && end - since >= limits.sustain()) {
                    firing = !firing;
                    since = null;
                    expected.add(line(key, firing ? "firing" : "resolved", end));
                }
            }
            stillRemembered += firing || since != null ? 1 : 0;
        }

        try (var harness =
                Harness.play(
                        new AlertRule(
                                Scenario.KEY,
                                1,
                                Type.BIGINT,
                                WindowGrid.sliding(over, every),
                                limits),
                        scenario)) {
            assertThat(harness.results)
                    .map(row -> line(row[0], row[1], row[2]))
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(harness.count(Figure.USED) + harness.count(Figure.LATE))
                    .isEqualTo(scenario.rows.size());
            assertThat(harness.pages())
                    .as("only a key that is still above is remembered")
                    .isEqualTo(stillRemembered);
            assertThat(harness.stateSize()).isLessThanOrEqualTo(stillRemembered);
        }
    }
}
