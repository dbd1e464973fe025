package dev.weir.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Folders named {@code column=value}, as Hive writes them. */
public final class Folders {

    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    /** The most that common file systems take for a name. */
    static final int MAX_NAME_BYTES = 255;

    private Folders() {}

    /** No value can lead out of the folder, or hide it. */
    static String name(String column, @Nullable String value) {
        return escaped(column, column.startsWith("_") || column.startsWith("."))
                + "="
                + (value == null
                        ? NULL
                        : escaped(value, value.equals(NULL) || value.equalsIgnoreCase("null")));
    }

    private static String escaped(String text, boolean firstToo) {
        StringBuilder safe = new StringBuilder();
        for (byte next : text.getBytes(UTF_8)) {
            boolean plain =
                    next > 0
                            && (Character.isLetterOrDigit(next)
                                    || next == '-'
                                    || next == '_'
                                    || next == '.');
            safe.append(
                    plain && !(firstToo && safe.isEmpty())
                            ? Character.toString(next)
                            : "%%%02X".formatted(next));
        }
        return safe.toString();
    }

    /** By column, of all the folders on a file's path. */
    public static Map<String, @Nullable String> valuesIn(String path) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        Pattern.compile("(?<=/)([^/=]+)=([^/]*)(?=/)")
                .matcher(path)
                .results()
                .forEach(
                        folder ->
                                values.put(
                                        plain(folder.group(1)),
                                        folder.group(2).equals(NULL)
                                                        || folder.group(2).equals("NULL")
                                                ? null
                                                : plain(folder.group(2))));
        return values;
    }

    private static String plain(String escaped) {
        return URLDecoder.decode(
                escaped.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
