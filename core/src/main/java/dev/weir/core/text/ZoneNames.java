package dev.weir.core.text;

import static java.util.Objects.requireNonNull;

import java.text.DateFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names such as EST, each of which stands for an offset: the one in a given zone, or else the only
 * one that it has anywhere.
 */
final class ZoneNames {

    /** A zone that has a name, for its summer or its standard time. */
    private record Use(ZoneId zone, boolean summer) {
        /** Null in a year in which the zone has no summer time. */
        @Nullable ZoneOffset offsetAt(Instant time) {
            ZoneRules rules = zone.getRules();
            if (!summer) {
                return rules.getStandardOffset(time);
            }
            return Stream.of(0, -100, 100, -200, 200)
                    .map(days -> time.plus(Duration.ofDays(days)))
                    .filter(rules::isDaylightSavings)
                    .findFirst()
                    .map(rules::getOffset)
                    .orElse(null);
        }
    }

    /** When every zone's rules are those that it has today. */
    private static final Instant SETTLED = Instant.parse("2200-01-01T00:00:00Z");

    private static final Pattern CANDIDATE =
            Pattern.compile("(?<![\\w/])(?:(?:[A-Z][a-z]+ ){1,5}Time|[A-Za-z]{3,5})(?![\\w/+-])");

    /** Loaded when the first name is met, since that takes a moment. */
    private static final class Table {
        static final Map<String, List<Use>> USES = load();

        private static Map<String, List<Use>> load() {
            Map<String, List<Use>> uses = new HashMap<>();
            Set<String> zones = ZoneId.getAvailableZoneIds();
            for (String[] names : DateFormatSymbols.getInstance(Locale.US).getZoneStrings()) {
                // An id, then the long and short names of standard and of summer time.
                for (int i = 1; i <= 4 && zones.contains(names[0]); i++) {
                    uses.computeIfAbsent(
                                    names[i].toUpperCase(Locale.ROOT), name -> new ArrayList<>())
                            .add(new Use(ZoneId.of(names[0]), i > 2));
                }
            }
            return uses;
        }
    }

    private ZoneNames() {}

    /** The last name of a zone in a text, other than UTC and GMT. */
    static Optional<MatchResult> find(String text) {
        return CANDIDATE
                .matcher(text)
                .results()
                .filter(word -> isKnown(word.group()))
                .reduce((first, later) -> later);
    }

    static boolean isKnown(String name) {
        return !name.equalsIgnoreCase("UTC")
                && !name.equalsIgnoreCase("GMT")
                && Table.USES.containsKey(name.toUpperCase(Locale.ROOT));
    }

    /** The offset that a name, which must be known, had around a time. */
    static ZoneOffset offset(String name, LocalDateTime local, ZoneId preferred) throws BadValue {
        Instant time = local.toInstant(ZoneOffset.UTC);
        List<Use> uses = requireNonNull(Table.USES.get(name.toUpperCase(Locale.ROOT)));
        for (Use use : uses) {
            ZoneOffset own = use.zone.equals(preferred) ? use.offsetAt(time) : null;
            if (own != null) {
                return own;
            }
        }
        Map<ZoneOffset, Long> then = offsets(uses, time);
        if (then.isEmpty() || offsets(uses, SETTLED).size() > 1) {
            throw BadValue.of(
                    name,
                    "names several time zones, or none at that date; give the column the time-zone that uses it, as in time-zone: America/Chicago");
        }
        // Some zones have taken the name only since; most have had it all along.
        return Collections.max(then.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    private static Map<ZoneOffset, Long> offsets(List<Use> uses, Instant time) {
        return uses.stream()
                .map(use -> use.offsetAt(time))
                .filter(Objects::nonNull)
                .collect(
                        Collectors.groupingBy(
                                offset -> offset, TreeMap::new, Collectors.counting()));
    }
}
