package dev.weir.connector.file;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Hands out files by their number, which is all that a split holds, so that stored state names no
 * folder.
 */
final class InOrder implements FileSplitAssigner {

    static final Path NO_PATH = new Path("by-number");

    private final NavigableSet<FileSourceSplit> remaining;

    InOrder(Collection<FileSourceSplit> splits, int[] turns) {
        remaining = new TreeSet<>(Comparator.comparingInt(split -> turns[number(split)]));
        remaining.addAll(splits);
    }

    static List<FileSourceSplit> splits(int count) {
        return IntStream.range(0, count)
                .mapToObj(
                        number ->
                                new FileSourceSplit(Integer.toString(number), NO_PATH, 0, 0, 0, 0))
                .toList();
    }

    static int number(FileSourceSplit split) {
        return Integer.parseInt(split.splitId());
    }

    @Override
    public Optional<FileSourceSplit> getNext(@Nullable String hostname) {
        return Optional.ofNullable(remaining.pollFirst());
    }

    @Override
    public void addSplits(Collection<FileSourceSplit> splits) {
        remaining.addAll(splits);
    }

    @Override
    public Collection<FileSourceSplit> remainingSplits() {
        return remaining;
    }
}
