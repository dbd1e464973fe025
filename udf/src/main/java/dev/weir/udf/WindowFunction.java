package dev.weir.udf;

import dev.weir.core.aggregate.Aggregate;
import dev.weir.core.aggregate.Aggregates;
import dev.weir.core.row.Schema;
import dev.weir.core.row.Time;
import dev.weir.core.rule.Rule;
import dev.weir.core.text.BadSetting;
import dev.weir.core.text.BadValue;
import dev.weir.core.window.GridClock;
import dev.weir.core.window.WindowSpec;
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

    abstract WindowSpec.Kind kind();

    @Override
    List<StaticArgument> signature() {
        List<StaticArgument> signature =
                new ArrayList<>(List.of(Arguments.table(), Arguments.column("time_column", false)));
        kind().lengths().forEach(name -> signature.add(Arguments.interval(name, false)));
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
        List<Long> lengths = kind().lengths().stream().map(arguments::positiveMillis).toList();
        try {
            return WindowSpec.of(
                            kind(),
                            lengths,
                            arguments.millisOrZero("allowed_lateness"),
                            GridClock.of(lengths.get(0) % Time.DAY == 0 ? zone : ZoneOffset.UTC))
                    .rule(NO_KEY, aggregates, true);
        } catch (BadSetting e) {
            throw arguments.wrong(e.setting(), e.reason());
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
