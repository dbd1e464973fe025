package dev.weir.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Reads what jobs write, with numbers kept as they were written. */
public final class JsonLines {

    private static final JsonFactory JSON = new JsonFactory();

    private JsonLines() {}

    /** The lines of a folder's committed part files, in the order of their names. */
    public static List<String> lines(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.exists(folder) ? Files.list(folder) : Stream.empty()) {

            for (File part :
                    files.map(Path::toFile)
                            .filter(file -> file.getName().startsWith("part-"))
                            .sorted()
                            .toList()) {
                lines.addAll(Files.readAllLines(part.toPath()));
            }
        }
        return lines;
    }

    /**
     * The values at some paths, such as {@code row.order_id}, joined by commas. A list is {@code [a
     * b]}.
     */
    public static String pick(String json, String... paths) {
        Map<String, String> values = flatten(json);
        return Arrays.stream(paths)
                .map(path -> requireNonNull(values.get(path), () -> "no " + path + " in " + json))
                .collect(joining(","));
    }

    public static List<String> pick(Collection<String> lines, String... paths) {
        return lines.stream().map(line -> pick(line, paths)).toList();
    }

    public static Map<String, String> flatten(String json) {
        Map<String, String> values = new LinkedHashMap<>();
        try (JsonParser parser = JSON.createParser(json)) {
            StringJoiner list = null;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_ARRAY) {
                    list = new StringJoiner(" ", "[", "]");
                } else if (list != null && token != JsonToken.END_ARRAY) {
                    list.add(parser.getText());
                } else if (token.isScalarValue() || token == JsonToken.END_ARRAY) {
                    values.put(
                            parser.getParsingContext()
                                    .pathAsPointer()
                                    .toString()
                                    .substring(1)
                                    .replace('/', '.'),
                            list == null ? parser.getText() : list.toString());
                    list = null;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }

    /** Each key's last line, unless that is a delete. */
    public static List<String> standing(List<String> lines, String... key) {
        Map<String, String> table = new LinkedHashMap<>();
        lines.forEach(
                line ->
                        table.compute(
                                pick(line, key),
                                (unused, old) ->
                                        pick(line, "change").equals("delete") ? null : line));
        return List.copyOf(table.values());
    }
}
