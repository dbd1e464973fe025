package dev.weir.io.file;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.jspecify.annotations.Nullable;

/** Hands out files by their number, which is a split's id. */
final class InOrder implements FileSplitAssigner {

    private final NavigableSet<FileSourceSplit> remaining =
            new TreeSet<>(Comparator.comparingInt(InOrder::number));

    InOrder(Collection<FileSourceSplit> splits) {
        remaining.addAll(splits);
    }

    static List<FileSourceSplit> splits(FileFeed feed) {
        return IntStream.range(0, feed.parts().size())
                .mapToObj(
                        number ->
                                new FileSourceSplit(
                                        Integer.toString(number),
                                        location(feed.path(number)),
                                        0,
                                        0,
                                        0,
                                        0))
                .toList();
    }

    static org.apache.flink.core.fs.Path location(Path path) {
        return new org.apache.flink.core.fs.Path(path.toAbsolutePath().toUri());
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
