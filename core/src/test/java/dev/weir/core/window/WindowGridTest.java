package dev.weir.core.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.row.Time;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.Span;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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
        WindowGrid days = WindowGrid.tumbling(Time.DAY).on(GridClock.of(zone));
        assertThat(days.start(days.first(midnight))).isEqualTo(midnight);
        assertThat(days.end(days.first(midnight)) - midnight).isEqualTo(minutes * 60_000);

        for (WindowGrid grid :
                List.of(
                        days,
                        WindowGrid.cumulating(Time.DAY, HOUR / 2).on(GridClock.of(zone)),
                        WindowGrid.sliding(Time.DAY, HOUR).on(GridClock.of(zone)))) {
            for (long time = midnight - 2 * HOUR; time < midnight + 27 * HOUR; time += HOUR / 4) {
                for (long window = grid.first(time) - 3; window <= grid.last(time) + 3; window++) {
                    assertThat(grid.start(window) <= time && time < grid.end(window))
                            .isEqualTo(grid.first(time) <= window && window <= grid.last(time));
                }
            }
        }
    }

    private static WindowGrid grid(
            WindowSpec.Kind kind, String size, String second, String offset, ZoneId zone)
            throws Exception {
        Span period = Span.parse(kind == WindowSpec.Kind.SLIDING ? second : size);
        return WindowSpec.of(
                        kind,
                        List.of(Span.parse(size).millis(), Span.parse(second).millis()),
                        0,
                        GridClock.of(Span.parse(size), period, Span.parse(offset), true, zone))
                .grid();
    }

    private static List<List<Long>> windowsOf(WindowGrid grid, ZonedDateTime time) {
        long millis = time.toInstant().toEpochMilli();
        return LongStream.rangeClosed(grid.first(millis), grid.last(millis))
                .filter(window -> !grid.repeats(window))
                .mapToObj(window -> List.of(grid.start(window), grid.end(window)))
                .toList();
    }

    private static List<Long> bounds(LocalDateTime start, LocalDateTime end, ZoneId zone) {
        return Stream.of(start, end)
                .map(time -> time.atZone(zone).toInstant().toEpochMilli())
                .toList();
    }

    @Property(tries = 500, seed = "40")
    void calendarWindowsAreThoseOfTheJavaCalendar(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        ZoneId zone =
                ZoneId.of(
                        List.of("UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata")
                                .get(random.nextInt(4)));
        ZonedDateTime time =
                Instant.ofEpochSecond(random.nextLong(-300_000_000, 2_000_000_000)).atZone(zone);
        LocalDateTime month = time.toLocalDate().withDayOfMonth(1).atStartOfDay();
        LocalDateTime monday =
                time.toLocalDateTime()
                        .minusHours(6)
                        .toLocalDate()
                        .with(DayOfWeek.MONDAY)
                        .atTime(6, 0);
        LocalDateTime april = month.minusMonths(3).withMonth(4);

        assertThat(windowsOf(grid(WindowSpec.Kind.TUMBLING, "1 week", "1", "6 h", zone), time))
                .containsExactly(bounds(monday, monday.plusWeeks(1), zone));
        assertThat(windowsOf(grid(WindowSpec.Kind.TUMBLING, "P1Y", "1", "3 months", zone), time))
                .containsExactly(bounds(april, april.plusYears(1), zone));
        assertThat(windowsOf(grid(WindowSpec.Kind.SLIDING, "2 months", "1 month", "0", zone), time))
                .containsExactly(
                        bounds(month.minusMonths(1), month.plusMonths(1), zone),
                        bounds(month, month.plusMonths(2), zone));
        assertThat(windowsOf(grid(WindowSpec.Kind.CUMULATING, "1 month", "1 d", "0", zone), time))
                .isEqualTo(
                        IntStream.rangeClosed(
                                        time.getDayOfMonth(), time.toLocalDate().lengthOfMonth())
                                .mapToObj(days -> bounds(month, month.plusDays(days), zone))
                                .toList());
    }

    @Example
    void localHoursKeepTheirLengthWhenTheClocksGoBackAndLongerWindowsStretch() throws Exception {
        ZonedDateTime repeated = ZonedDateTime.parse("2026-10-25T02:30+01:00[Europe/Berlin]");

        assertThat(
                        windowsOf(
                                grid(WindowSpec.Kind.TUMBLING, "1 h", "1", "0", repeated.getZone()),
                                repeated))
                .singleElement()
                .matches(bounds -> bounds.get(1) - bounds.get(0) == HOUR);
        assertThat(
                        windowsOf(
                                grid(WindowSpec.Kind.TUMBLING, "6 h", "1", "0", repeated.getZone()),
                                repeated))
                .singleElement()
                .matches(bounds -> bounds.get(1) - bounds.get(0) == 7 * HOUR);
    }
}
