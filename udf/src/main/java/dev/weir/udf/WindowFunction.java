package dev.weir.udf;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.BadValue;
import dev.weir.core.window.SessionRule;
import dev.weir.core.window.WindowGrid;
import dev.weir.core.window.WindowRule;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.inference.StaticArgument;

/** What the four window functions share: a table, a time, lengths, aggregates and a lateness. */
public abstract class WindowFunction extends RuleFunction {

    private static final long serialVersionUID = 1L;
    private static final Pattern AGGREGATE =
            Pattern.compile(
                    "(?is)\\s*(\\w+\\s*\\((?:`[^`]*`|[^)])*\\))\\s+AS\\s+(?:`([^`]+)`|(\\w+))\\s*(?:,|$)");
    private static final int[] NO_KEY = {};

    WindowFunction() {}

    /** The names of the arguments that give the windows' lengths. */
    abstract List<String> lengths();

    WindowGrid grid(Arguments arguments) throws BadValue {
        return WindowGrid.tumbling(arguments.positiveMillis("size"));
    }

    @Override
    List<StaticArgument> signature() {
        List<StaticArgument> signature =
                new ArrayList<>(List.of(Arguments.table(), Arguments.column("time_column", false)));
        lengths().forEach(name -> signature.add(Arguments.interval(name, false)));
        signature.add(StaticArgument.scalar("aggregates", DataTypes.STRING(), false));
        signature.add(Arguments.interval("allowed_lateness", true));
        return signature;
    }

    @Override
    Call plan(Arguments arguments, ZoneId zone) {
        TableArgument table = arguments.timedTable("time_column");
        Aggregates aggregates = aggregates(arguments, table.schema());
        List<SqlColumn> results =
                new ArrayList<>(
                        List.of(
                                table.timeColumn().named("window_start"),
                                table.timeColumn().named("window_end")));
        for (Aggregate aggregate : aggregates.list()) {
            results.add(
                    table.columns()
                            .get(Math.max(0, aggregate.column()))
                            .aggregated(aggregate.name(), aggregate.function()));
        }
        results.addAll(List.of(SqlColumn.text("change"), SqlColumn.count("revision")));
        if (results.stream().map(SqlColumn::name).distinct().count() < results.size()) {
            throw arguments.wrong("aggregates", "two result columns would have the same name");
        }
        boolean instants = table.timeColumn().sqlType().getConversionClass() == Instant.class;
        return new Call(
                rule(arguments, aggregates, instants ? zone : ZoneOffset.UTC), table, results);
    }

    private Rule<?> rule(Arguments arguments, Aggregates aggregates, ZoneId zone) {
        long lateness = arguments.millisOrZero("allowed_lateness");
        if (lengths().contains("gap")) {
            return new SessionRule(
                    NO_KEY, arguments.positiveMillis("gap"), lateness, aggregates, true);
        }
        try {
            WindowGrid grid = grid(arguments);
            return new WindowRule(
                    NO_KEY,
                    arguments.millis("size") % Time.DAY == 0 ? grid.in(zone) : grid,
                    lateness,
                    aggregates);
        } catch (BadValue e) {
            throw arguments.wrong(lengths().get(1), e.reason());
        }
    }

    private static Aggregates aggregates(Arguments arguments, Schema schema) {
        String text = arguments.literal("aggregates", String.class).strip();
        List<Aggregate> aggregates = new ArrayList<>();
        Matcher next = AGGREGATE.matcher(text);
        try {
            for (int at = 0; at == 0 || at < text.length(); at = next.end()) {
                if (!next.region(at, text.length()).lookingAt()) {
                    throw new BadValue(
                            "write a list like 'COUNT(*) AS orders, SUM(amount) AS revenue'");
                }
                aggregates.add(
                        Aggregate.parse(
                                next.group(2) != null ? next.group(2) : next.group(3),
                                next.group(1)
                                        .replaceFirst(
                                                "(?i)^count\\s*\\(\\s*distinct\\s",
                                                "count_distinct("),
                                schema));
            }
        } catch (BadValue e) {
            throw arguments.wrong("aggregates", e.reason());
        }
        return new Aggregates(aggregates);
    }
}
