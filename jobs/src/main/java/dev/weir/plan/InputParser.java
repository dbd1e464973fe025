package dev.weir.plan;

import dev.weir.connector.Input;
import dev.weir.connector.Origin;
import dev.weir.connector.file.FileFeed;
import dev.weir.connector.jdbc.SqlTable;
import dev.weir.connector.kafka.KafkaFeed;
import dev.weir.core.row.Time;
import dev.weir.core.row.Type;
import dev.weir.core.text.BadValue;
import dev.weir.core.text.FormatHints;
import dev.weir.core.text.Names;
import dev.weir.core.text.ValueParser;
import dev.weir.format.Field;
import dev.weir.format.Layout;
import dev.weir.jobfile.Value;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one entry of {@code inputs}. */
public record InputParser(Path jobFolder, ZoneId zone, Reach reach) {

    public static final List<String> KEYS =
            List.of(
                    "file",
                    "kafka",
                    "jdbc",
                    "format",
                    "header",
                    "columns",
                    "time",
                    "watermark-wait",
                    "idle-timeout",
                    "when-quiet",
                    "max-future");
    public static final List<String> COLUMN_KEYS = List.of("type", "from", "format");

    private static final List<String> TYPES =
            List.of(
                    "STRING",
                    "BOOLEAN",
                    "INT",
                    "BIGINT",
                    "DOUBLE",
                    "DECIMAL(p,s)",
                    "DATE",
                    "TIMESTAMP",
                    "JSON");
    private static final Pattern DECIMAL =
            Pattern.compile("DECIMAL *\\( *(\\d{1,4}) *(?:, *(\\d{1,4}) *)?\\)");
    private static final long DEFAULT_MAX_FUTURE = 3_600_000;

    Input parse(Value input) {
        input.allow(KEYS);
        int problems = input.problems().count();
        Layout layout = layout(input);
        boolean layoutIsGood = input.problems().count() == problems && !layout.fields().isEmpty();
        boolean advances =
                input.get("when-quiet")
                        .orElse("hold")
                        .choice("value", List.of("hold", "advance"))
                        .equals("advance");
        if (advances && input.get("idle-timeout").text("").equals("never")) {
            input.get("when-quiet")
                    .fail("a topic is quiet after its idle-timeout, so that cannot be never");
        }
        Value wait = input.get("watermark-wait");
        if (wait.isPresent() && !input.get("time").isPresent()) {
            wait.fail("it needs event time; name the time: column");
        }
        if (Stream.of("file", "kafka", "jdbc").filter(kind -> input.get(kind).isPresent()).count()
                        != 1
                && reach != Reach.NOTHING) {
            input.fail("give exactly one of file, kafka and jdbc");
        }
        if (input.get("kafka").isPresent()) {
            if (!input.get("format").text("json").equals("json")) {
                input.get("format").fail("Kafka records are read as json");
            }
            if (layout.hasTime()) {
                wait =
                        input.require(
                                "watermark-wait",
                                "say how long to wait for events that are out of order, such as 1 min");
            }
            return new Input(
                    input.name(),
                    KafkaFeed.parse(
                            input.get("kafka"),
                            input.get("idle-timeout"),
                            advances,
                            reach == Reach.SERVERS),
                    layout,
                    wait.duration(0));
        }
        if (input.get("idle-timeout").isPresent()) {
            // Checked but unused, so that a job moves between a file and a topic with one edit.
            input.get("idle-timeout").durationOr("never");
        }
        Origin origin = FileFeed.EMPTY;
        if (input.get("jdbc").isPresent()) {
            origin = sqlTable(input.get("jdbc"), layout);
        } else if (input.get("file").isPresent()) {
            origin =
                    FileFeed.parse(
                            input.get("file"),
                            input.get("format"),
                            layoutIsGood ? layout : null,
                            jobFolder,
                            reach == Reach.SERVERS);
        }
        return new Input(input.name(), origin, layout, wait.duration(Time.FOREVER));
    }

    private SqlTable sqlTable(Value jdbc, Layout layout) {
        int problems = jdbc.problems().count();
        SqlTable table = SqlTable.parse(jdbc);
        try {
            if (reach == Reach.SERVERS && jdbc.problems().count() == problems) {
                table.probe(layout.fields().stream().map(Field::from).toList());
            }
        } catch (BadValue e) {
            jdbc.fail(e);
        }
        return table;
    }

    private Layout layout(Value input) {
        boolean header = input.get("header").flag(true);
        Value columns =
                input.require(
                        "columns",
                        "list those that the job needs, as in {id: BIGINT, at: TIMESTAMP}");
        List<Field> fields = new ArrayList<>();
        for (Value column : columns.entries()) {
            fields.add(
                    field(
                            column,
                            header ? column.name() : Integer.toString(fields.size() + 1),
                            header,
                            zone));
        }
        if (fields.isEmpty()) {
            columns.fail("list at least one, as in {id: BIGINT}");
        }
        long maxFuture = input.get("max-future").duration(DEFAULT_MAX_FUTURE);
        Layout timeless = new Layout(List.copyOf(fields), Layout.NO_TIME, zone, maxFuture, header);
        Value time = input.get("time");
        if (!time.isPresent()) {
            return timeless;
        }
        int index = time.column(timeless.schema());
        if (time.isGood()
                && columns.get(time.text()).isGood()
                && !fields.get(index).type().isTime()) {
            time.fail(
                    "'"
                            + time.text()
                            + "' is a "
                            + fields.get(index).type()
                            + "; declare it as a TIMESTAMP, which also reads epoch numbers");
        }
        return new Layout(timeless.fields(), index, zone, maxFuture, header);
    }

    /** Reads {@code name: TYPE}, or {@code name: {type, from, format}}. */
    public static Field field(Value column, String defaultFrom, boolean header, ZoneId zone) {
        Type type =
                type(
                        column.isMap()
                                ? column.allow(COLUMN_KEYS)
                                        .require("type", "write one of " + String.join(", ", TYPES))
                                : column);
        Field field =
                new Field(
                        column.name(),
                        type,
                        column.get("from").text(defaultFrom),
                        column.get("format").textOrNull());
        if (!header && !field.from().matches("[1-9]\\d{0,3}")) {
            column.get("from").fail("with header: false, give the field's number, from 1");
        }
        try {
            ValueParser.of(type, field.format(), zone, new FormatHints(false));
        } catch (BadValue e) {
            column.get("format").fail(e.reason());
        }
        return field;
    }

    private static Type type(Value value) {
        String text = value.text().strip().toUpperCase(Locale.ROOT);
        Matcher decimal = DECIMAL.matcher(text);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
            if (precision < 1 || precision > Type.MAX_PRECISION || scale > precision) {
                value.fail(
                        "a DECIMAL has 1 to "
                                + Type.MAX_PRECISION
                                + " digits, and no more than that after the point");
                return Type.DOUBLE;
            }
            return Type.decimal(precision, scale);
        }
        if (TYPES.contains(text)) {
            return new Type(Type.Kind.valueOf(text), 0, 0, null);
        }
        value.fail(
                text.startsWith("DECIMAL")
                        ? "give its digits in all and after the point, as in DECIMAL(12,2)"
                        : Names.unknown("type", value.text(), TYPES));
        // The stand-in that the most steps accept, so that this mistake causes no others.
        return Type.DOUBLE;
    }
}
