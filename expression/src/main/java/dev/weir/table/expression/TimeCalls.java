package dev.weir.table.expression;

import static java.util.Objects.requireNonNull;

import dev.weir.core.text.BadValue;
import dev.weir.table.expression.syntax.Term;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the calls in which Flink misreads a time, or takes one zone offset for a whole year.
 *
 * @param timestamp what a text is read as: an instant, unless another function insists on a local
 *     time
 */
record TimeCalls(Rewriter rewriter, Planner planner, ZoneId zone, LogicalType timestamp) {

    /** Null for any other term. With {@code orNull}, a text that is no time gives null. */
    @Nullable String rewrite(Term call, boolean orNull) throws BadValue {
        List<Term> arguments = call.arguments();
        return switch (call.kind() == Term.Kind.CALL ? call.name() : "") {
            case "TO_TIMESTAMP" -> read(arguments, 2, timestamp, orNull);
            case "TO_TIMESTAMP_LTZ" -> read(arguments, 3, new LocalZonedTimestampType(3), orNull);
            case "WEIR_PARSE_TIME" -> read(arguments, 3, new LocalZonedTimestampType(3), true);
            case "TO_DATE" -> read(arguments, 2, new DateType(), orNull);
            case "UNIX_TIMESTAMP" -> read(arguments, 2, new BigIntType(), orNull);
            case "DATE_FORMAT" ->
                    arguments.size() == 2 && rewriter.isText(arguments.get(0))
                            ? " DATE_FORMAT("
                                    + read(arguments.subList(0, 1), 1, timestamp, orNull)
                                    + ", "
                                    + rewriter.rewrite(arguments.get(1))
                                    + ")"
                            : null;
            case "CAST", "TRY_CAST" -> cast(call);
            case "FLOOR", "CEIL", "CEILING" -> rounding(call);
            case "EXTRACT" -> epoch(call);
            default -> null;
        };
    }

    /** A text as the kind of time that it is compared with. */
    String like(Term text, LogicalType time) throws BadValue {
        return requireNonNull(
                read(
                        List.of(text),
                        1,
                        time.is(LogicalTypeRoot.DATE)
                                ? time
                                : time.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
                                        ? new TimestampType(3)
                                        : new LocalZonedTimestampType(3),
                        false));
    }

    private @Nullable String read(
            List<Term> arguments, int most, LogicalType result, boolean orNull) throws BadValue {
        List<String> texts = new ArrayList<>();
        for (Term argument : arguments) {
            if (!rewriter.isText(argument)) {
                return null;
            }
            texts.add(rewriter.rewrite(argument));
        }
        if (texts.isEmpty() || texts.size() > most) {
            return null;
        }
        TimeReading reading = new TimeReading(result.getTypeRoot(), zone, orNull);
        // A literal that is wrong is a mistake in the job file, and not in each row.
        reading.parser(literals(arguments.subList(1, arguments.size())));
        if (literals(arguments).size() == arguments.size()) {
            reading.of(literals(arguments).toArray());
        }
        return planner.call(reading, result, texts);
    }

    private static List<Object> literals(List<Term> terms) {
        return terms.stream()
                .takeWhile(term -> term.kind() == Term.Kind.TEXT)
                .<Object>map(Term::name)
                .toList();
    }

    private @Nullable String cast(Term call) throws BadValue {
        if (!call.hasAt(1, "AS") || !rewriter.isText(call.parts().get(0))) {
            return null;
        }
        String target = call.source().substring(call.parts().get(1).start(), call.end());
        LogicalType type = planner.typeOf("CAST(NULL " + target);
        boolean isDate = type.is(LogicalTypeRoot.DATE);
        if (!isDate && !type.is(LogicalTypeFamily.TIMESTAMP)) {
            return null;
        }
        String time =
                read(
                        call.parts().subList(0, 1),
                        1,
                        isDate ? type : timestamp,
                        call.name().equals("TRY_CAST"));
        return isDate
                        || (LogicalTypeChecks.getPrecision(type) >= 3
                                && timestamp instanceof LocalZonedTimestampType)
                ? time
                : " CAST(" + time + " " + target;
    }

    private @Nullable String rounding(Term call) throws BadValue {
        String unit =
                call.parts().size() == 3 && call.hasAt(1, "TO")
                        ? call.parts().get(2).name().toUpperCase(Locale.ROOT)
                        : "";
        if (!TimeRounding.UNITS.containsKey(unit)
                || !isTime(rewriter.typeOf(call.parts().get(0)))) {
            return null;
        }
        Term time = call.parts().get(0);
        return planner.call(
                new TimeRounding(unit, !call.name().equals("FLOOR"), zone),
                rewriter.typeOf(time),
                List.of(rewriter.rewrite(time)));
    }

    private @Nullable String epoch(Term call) throws BadValue {
        if (call.parts().size() != 3
                || !call.parts().get(0).sql().equalsIgnoreCase("EPOCH")
                || !rewriter.typeOf(call.parts().get(2)).is(LogicalTypeFamily.TIMESTAMP)) {
            return null;
        }
        ZoneId local = zone;
        return planner.call(
                given ->
                        given[0] instanceof Instant time
                                ? time.getEpochSecond()
                                : ((LocalDateTime) given[0]).atZone(local).toEpochSecond(),
                new BigIntType(),
                List.of(rewriter.rewrite(call.parts().get(2))));
    }

    static boolean isTime(LogicalType type) {
        return type.is(LogicalTypeRoot.DATE) || type.is(LogicalTypeFamily.TIMESTAMP);
    }
}
