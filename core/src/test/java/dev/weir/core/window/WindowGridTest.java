package dev.weir.core.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows on local days. */
class WindowGridTest {

    private static final long HOUR = 3_600_000;

    @ParameterizedTest
    @CsvSource({
        "America/New_York,2026-03-08,1380",
        "America/New_York,2026-11-01,1500",
        "America/Sao_Paulo,2018-11-04,1380",
        "America/Havana,2026-11-01,1500",
        "Australia/Lord_Howe,2026-04-05,1470"
    })
    void aDayRunsFromMidnightToMidnight(ZoneId zone, LocalDate day, long minutes) throws BadValue {
        long midnight = day.atStartOfDay(zone).toInstant().toEpochMilli();
        WindowGrid days = WindowGrid.tumbling(Time.DAY).in(zone);
        assertThat(days.start(days.first(midnight))).isEqualTo(midnight);
        assertThat(days.end(days.first(midnight)) - midnight).isEqualTo(minutes * 60_000);

        for (WindowGrid grid :
                List.of(
                        days,
                        WindowGrid.cumulating(Time.DAY, HOUR / 2).in(zone),
                        WindowGrid.sliding(Time.DAY, HOUR).in(zone))) {
            for (long time = midnight - 2 * HOUR; time < midnight + 27 * HOUR; time += HOUR / 4) {
                for (long window = grid.first(time) - 3; window <= grid.last(time) + 3; window++) {
                    assertThat(grid.start(window) <= time && time < grid.end(window))
                            .isEqualTo(grid.first(time) <= window && window <= grid.last(time));
                }
            }
        }
    }
}
