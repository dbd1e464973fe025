package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.weir.jobfile.JobFileException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;

/** A checkpoint or savepoint in a local folder. Flink has no public way to read its metadata. */
record StoredCheckpoint(Path folder) {
    private static final String METADATA = "_metadata";

    /** A local path as Flink takes it. It would read the %20 of a URI as a part of the name. */
    static String pointer(Path local) {
        return "file:" + local.toAbsolutePath();
    }

    /** The complete one with the highest id, which goes on rising across runs. */
    static Optional<StoredCheckpoint> newestIn(Path parent) throws IOException {
        try (Stream<Path> files =
                Files.find(parent, 4, (file, attributes) -> file.endsWith(METADATA))) {
            return files.map(file -> new StoredCheckpoint(requireNonNull(file.getParent())))
                    .max(Comparator.comparingLong(StoredCheckpoint::id));
        }
    }

    /**
     * The metadata starts with a magic number, a version and the id. One without them must not be
     * passed over.
     */
    long id() {
        try (DataInputStream in =
                new DataInputStream(Files.newInputStream(folder.resolve(METADATA)))) {
            in.skipNBytes(2L * Integer.BYTES);
            return in.readLong();
        } catch (IOException e) {
            return e instanceof EOFException ? Long.MAX_VALUE : -1;
        }
    }

    /**
     * Refuses one whose metadata cannot be read, for which Flink would name neither file nor cause.
     */
    StoredCheckpoint verified() {
        Path metadata = folder.resolve(METADATA);
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(metadata)))) {
            Checkpoints.loadCheckpointMetadata(in, getClass().getClassLoader(), pointer(folder));
            return this;
        } catch (IOException | RuntimeException e) {
            throw new JobFileException(
                    metadata
                            + (e instanceof NoSuchFileException
                                    ? " is missing"
                                    : " is cut short or damaged")
                            + ". Restore it from a copy; or delete its folder to resume from an older checkpoint, after which rows that were already written come again");
        }
    }

    /**
     * Points an incremental checkpoint at the shared files beside it. Flink stores their absolute
     * paths, each with its length in front, which are wrong once the folder has been moved.
     */
    void relocate() throws IOException {
        Path run = requireNonNull(folder.getParent());
        String here = asBytes(pointer(run) + "/shared/");
        String tail = Pattern.quote("/" + run.getFileName() + "/shared/");
        String before = Files.readString(folder.resolve(METADATA), ISO_8859_1);
        String after =
                Pattern.compile("(?s)(.)(.)(file:/[^\\x00]*?" + tail + ")")
                        .matcher(before)
                        .replaceAll(
                                path -> {
                                    int length =
                                            (path.group(1).charAt(0) << Byte.SIZE
                                                            | path.group(2).charAt(0))
                                                    - path.group(3).length()
                                                    + here.length();
                                    return Matcher.quoteReplacement(
                                            ""
                                                    + (char) (length >> Byte.SIZE)
                                                    + (char) (length & 0xFF)
                                                    + here);
                                });
        if (!after.equals(before)) {
            Files.move(
                    Files.writeString(folder.resolve(".moved"), after, ISO_8859_1),
                    folder.resolve(METADATA),
                    StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** The bytes that {@code writeUTF} gives a text, without its length, as characters. */
    private static String asBytes(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF(text);
        return bytes.toString(ISO_8859_1).substring(Short.BYTES);
    }
}
