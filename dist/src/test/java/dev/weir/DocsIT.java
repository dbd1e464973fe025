package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked elsewhere, runs every command and job file of the manual. */
class DocsIT {

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(console|yaml)\n(.*?)^```");

    @TempDir static Path scratch;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        home = Files.createDirectory(scratch.resolve("my weir"));
        Launch.start(
                        home,
                        Map.of(),
                        "tar",
                        "xzf",
                        Cluster.ROOT.resolve(
                                "dist/target/weir-"
                                        + System.getProperty("weir.version")
                                        + ".tar.gz"),
                        "--strip-components=1")
                .expect(0);
    }

    @TestFactory
    Stream<DynamicTest> everyBlockRuns() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> pages =
                Stream.concat(
                        Stream.of(home.resolve("README.md")), Files.list(home.resolve("docs")))) {
            for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
                    String firstLine = block.group(2).lines().findFirst().orElseThrow();
                    tests.add(
                            DynamicTest.dynamicTest(
                                    page.getFileName() + ": " + firstLine, () -> run(block)));
                }
            }
        }
        assertThat(tests).hasSizeGreaterThan(10);
        return tests.stream();
    }

    private static void run(MatchResult block) throws IOException {
        if (block.group(1).equals("yaml")) {
            Path job = Files.writeString(home.resolve("example.yaml"), block.group(2));
            Launch run = Launch.start(home, Map.of(), home.resolve("bin/weir"), "run", job);
            assertThat(run.expect(0)).contains("summary");
            return;
        }
        for (String command : block.group(2).substring(2).split("(?m)^\\$ ")) {
            List<String> lines = command.lines().toList();
            String output = Launch.start(home, Map.of(), "bash", "-c", lines.get(0)).expect(0);
            if (lines.size() > 1) {
                assertThat(output).containsSubsequence(lines.subList(1, lines.size()));
            }
        }
    }

    @Test
    void itRunsThroughASymlinkFromAnyFolderInAnyLocale() throws IOException {
        Path elsewhere = Files.createDirectory(scratch.resolve("elsewhere"));
        Path link =
                Files.createSymbolicLink(
                        elsewhere.resolve("weir"), elsewhere.relativize(home.resolve("bin/weir")));
        assertThat(Launch.start(elsewhere, Map.of(), link, "--version").expect(0))
                .startsWith("weir " + System.getProperty("weir.version"));
        assertThat(
                        Launch.start(
                                        elsewhere,
                                        Map.of(),
                                        "bash",
                                        "-c",
                                        "source <(./weir completion) && complete -p weir")
                                .expect(0))
                .contains("_complete_weir");
        assertThat(
                        Launch.start(
                                        elsewhere,
                                        Map.of(),
                                        link,
                                        "sql",
                                        home.resolve("sql/jobs/orders-with-country.sql"))
                                .expect(0))
                .contains("DE");
        String accented =
                "f=$'caf\\303\\251 1.csv'; cp \"$0\" \"$f\" && ./weir init \"$f\" > job.yaml && ./weir run job.yaml";
        assertThat(
                        Launch.start(
                                        elsewhere,
                                        Map.of("LC_ALL", "tr_TR.ISO-8859-9", "TZ", "Asia/Tokyo"),
                                        "bash",
                                        "-c",
                                        accented,
                                        home.resolve("conf/data/orders.csv"))
                                .expect(0))
                .contains("2026-01-22T10:01:00Z");
    }

    @Test
    void oversizedRecordsAreRefusedInASmallHeap() throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("large"));
        try (Writer out = Files.newBufferedWriter(folder.resolve("rows.csv"))) {
            out.write("id,note\n1,\"");
            for (int megabyte = 0; megabyte < 300; megabyte++) {
                out.write("x".repeat(1 << 20));
            }
            out.write("\n2,fine\n");
        }
        Files.writeString(
                folder.resolve("job.yaml"),
                "inputs: {rows: {file: rows.csv, columns: {id: INT, note: STRING}}}");
        assertThat(
                        Launch.start(
                                        folder,
                                        Map.of("WEIR_JAVA_OPTS", "-Xmx256m"),
                                        home.resolve("bin/weir"),
                                        "run",
                                        "job.yaml")
                                .expect(0))
                .contains("fine", "larger than the limit of 8 MiB");
    }

    @Test
    void runningOutOfHeapIsSaid() throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("hungry"));
        Files.writeString(folder.resolve("rows.csv"), "id\n1\n");
        Files.writeString(
                folder.resolve("job.yaml"),
                "inputs: {rows: {file: rows.csv, columns: {id: INT}}}\nsteps: [compute: {note: \"REPEAT('x', CAST(id * 500000000 AS INT))\"}]");

        assertThat(
                        Launch.start(
                                        folder,
                                        Map.of("WEIR_JAVA_OPTS", "-Xmx256m"),
                                        home.resolve("bin/weir"),
                                        "run",
                                        "job.yaml")
                                .expect(1))
                .contains("weir: out of memory; allow more with WEIR_JAVA_OPTS");
    }
}
