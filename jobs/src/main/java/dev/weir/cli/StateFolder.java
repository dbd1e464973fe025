package dev.weir.cli;

import dev.weir.jobfile.JobFileException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** Where an embedded run keeps its checkpoints: the {@code --state} folder, or a temporary one. */
final class StateFolder implements AutoCloseable {

    private static final String METADATA = "_metadata";
    private static final String STARTED = "started";

    private final Path folder;
    private final boolean temporary;
    private final String outline;
    private final FileChannel lock;

    /** What earlier runs left. It can go once this run has a checkpoint, which needs none of it. */
    private final List<Path> older;

    private StateFolder(Path folder, boolean temporary, String outline) throws IOException {
        this.outline = outline;
        this.folder = folder;
        this.temporary = temporary;
        this.lock =
                FileChannel.open(
                        folder.resolve("lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new JobFileException(
                    "--state " + folder + ": another run is using it; stop that one first");
        }
        try (Stream<Path> runs = Files.list(Files.createDirectories(savepoints()))) {
            this.older = new ArrayList<>(runs.toList());
        }
    }

    static StateFolder open(@Nullable Path stated, String outline) throws IOException {
        return stated == null
                ? new StateFolder(Files.createTempDirectory("weir-state"), true, outline)
                : new StateFolder(Files.createDirectories(stated).toAbsolutePath(), false, outline);
    }

    Path savepoints() {
        return folder.resolve("checkpoints");
    }

    Map<String, String> options() {
        return Map.of(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY.key(),
                savepoints().toUri().toString(),
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION.key(),
                "RETAIN_ON_CANCELLATION");
    }

    Optional<Path> newest() throws IOException {
        return newestIn(savepoints());
    }

    /**
     * The complete checkpoint or savepoint with the highest id, which goes on rising across runs.
     */
    static Optional<Path> newestIn(Path folder) throws IOException {
        try (Stream<Path> files =
                Files.find(folder, 4, (file, attributes) -> file.endsWith(METADATA))) {
            return files.max(Comparator.comparingLong(StateFolder::checkpointId))
                    .map(Path::getParent);
        }
    }

    /** Flink's metadata starts with a magic number, a version and the id. */
    private static long checkpointId(Path metadata) {
        try (DataInputStream in = new DataInputStream(Files.newInputStream(metadata))) {
            in.skipNBytes(2L * Integer.BYTES);
            return in.readLong();
        } catch (IOException e) {
            return -1;
        }
    }

    /** Notes that there is a checkpoint, and deletes what earlier runs left. */
    synchronized void onCheckpoint() {
        try {
            Files.writeString(folder.resolve(STARTED), outline);
            if (!older.isEmpty()
                    && newest().filter(newest -> older.stream().noneMatch(newest::startsWith))
                            .isPresent()) {
                for (Path run : older) {
                    FileUtils.deleteDirectory(run.toFile());
                }
                older.clear();
            }
        } catch (IOException | UncheckedIOException e) {
            // Flink deleted a checkpoint during the listing; the next call tries again.
        }
    }

    /** Flink deletes a job's checkpoints only when it finishes, so their absence is the proof. */
    boolean isFinished() throws IOException {
        if (!Files.exists(folder.resolve(STARTED)) || newest().isPresent()) {
            return false;
        }
        // A kill can leave the file cut short.
        if (!outline.startsWith(Files.readString(folder.resolve(STARTED)))) {
            throw new JobFileException(
                    "--state "
                            + folder
                            + ": it belongs to a finished job with other settings; delete it, or name another folder");
        }
        return true;
    }

    synchronized void markFinished() throws IOException {
        Files.writeString(folder.resolve(STARTED), outline);
        FileUtils.deleteDirectory(savepoints().toFile());
    }

    @Override
    public void close() throws IOException {
        lock.close();
        if (temporary) {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }
}
