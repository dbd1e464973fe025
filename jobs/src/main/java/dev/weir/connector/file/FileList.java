package dev.weir.connector.file;

import static java.util.Objects.requireNonNull;

import dev.weir.core.text.BadValue;
import dev.weir.jobfile.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Finds the files that a path, folder or glob names. */
public final class FileList {

    private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

    private static final Pattern ANY_FOLDERS = Pattern.compile("(?<![^/])\\*\\*/(?![^{]*})");
    private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");

    /** By name, with numbers by their value, so that part-2 comes before part-10. */
    static final Comparator<String> READING_ORDER =
            Comparator.comparing(FileList::withNumbersInOrder)
                    .thenComparing(Comparator.naturalOrder());

    private FileList() {}

    /** Each number gets its length in front. */
    private static String withNumbersInOrder(String name) {
        return NUMBER.matcher(name)
                .replaceAll(
                        number ->
                                String.format(
                                        Locale.ROOT,
                                        "%03d%s",
                                        number.group(1).length(),
                                        number.group(1)));
    }

    /** Absolute paths. A path from the job file is relative to it, one from --set to the shell. */
    public static Path resolve(Value path, Path jobFolder) {
        try {
            return (path.isFromCommandLine() ? Path.of("") : jobFolder)
                    .resolve(path.text())
                    .toAbsolutePath()
                    .normalize();
        } catch (InvalidPathException e) {
            path.fail(
                    "'"
                            + path.text()
                            + "' is not a path that this system can name; check the locale (LANG)");
            return jobFolder;
        }
    }

    /** The folder that positions are relative to. */
    static Path base(Path pattern) {
        if (Files.isDirectory(pattern)) {
            return pattern;
        }
        Path base = requireNonNull(pattern.getParent());
        while (!Files.isDirectory(base) && GLOB.matcher(base.toString()).find()) {
            base = requireNonNull(base.getParent());
        }
        return base;
    }

    /**
     * In the order of their names' characters. Names that start with . or _ are hidden or
     * unfinished, and are left out.
     */
    public static List<Path> of(Path pattern) throws IOException, BadValue {
        if (Files.isRegularFile(pattern)) {
            return List.of(pattern);
        }
        boolean folder = Files.isDirectory(pattern);
        Path base = base(pattern);
        String glob = folder ? "**" : base.relativize(pattern).toString();
        if (!Files.isDirectory(base) || !GLOB.matcher(glob).find()) {
            throw new BadValue(
                    Files.exists(pattern)
                            ? pattern
                                    + " is not a regular file, so it could not be read again after a crash"
                            : "there is no file or folder " + pattern);
        }
        int depth = glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount();
        try (Stream<Path> all = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
            // Java's **/ needs at least one folder, and its braces cannot be nested.
            PathMatcher matcher =
                    base.getFileSystem()
                            .getPathMatcher(
                                    "glob:" + ANY_FOLDERS.matcher(glob).replaceAll("{,**/}"));
            List<Path> files =
                    all.filter(Files::isRegularFile)
                            .filter(
                                    file ->
                                            matcher.matches(base.relativize(file))
                                                    && !isHidden(base.relativize(file)))
                            .sorted(Comparator.comparing(Path::toString))
                            .toList();
            if (files.isEmpty() && !folder) {
                throw new BadValue("no file matches " + pattern);
            }
            return files;
        } catch (PatternSyntaxException e) {
            throw new BadValue("'" + glob + "' is not a glob: " + e.getDescription());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    static boolean isHidden(Path relative) {
        return StreamSupport.stream(relative.spliterator(), false)
                .map(Path::toString)
                .anyMatch(name -> name.startsWith(".") || name.startsWith("_"));
    }
}
