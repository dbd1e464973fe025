package dev.weir.tools.advise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.format.json.JsonRows;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The advice as one HTML page that needs no network: uPlot and the data are inside it. */
public final class AdvicePage {

    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private AdvicePage() {}

    public static String html(Map<String, Object> report) throws IOException {
        // With no "<" left in it, the data cannot end its script element.
        Map<String, String> parts =
                Map.of(
                        "STYLE",
                        resource(UPLOT + "uPlot.min.css"),
                        "LIBRARY",
                        resource(UPLOT + "uPlot.iife.min.js"),
                        "ADVICE",
                        JsonRows.tree(report, false).replace("<", "\\u003c"));
        return Pattern.compile("/\\*(STYLE|LIBRARY|ADVICE)\\*/")
                .matcher(resource("advice.html"))
                .replaceAll(
                        slot -> Matcher.quoteReplacement(parts.getOrDefault(slot.group(1), "")));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(AdvicePage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
