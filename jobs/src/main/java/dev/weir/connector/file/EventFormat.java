package dev.weir.connector.file;

import dev.weir.connector.Feed;
import dev.weir.core.row.Event;
import dev.weir.core.text.BadValue;
import dev.weir.format.ByteWindow;
import dev.weir.format.EventMaker;
import dev.weir.format.Layout;
import dev.weir.format.RecordReader;
import dev.weir.format.Slots;
import dev.weir.runtime.Halt;
import dev.weir.wire.Codec;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.RecordAndPosition;
import org.jspecify.annotations.Nullable;

/**
 * Decodes files on the source's fetcher thread. A position is a byte offset and a line number,
 * above which it has the records that are done of a batch.
 */
record EventFormat(FileFeed feed, int[] partitions, Layout layout, Feed.Reading reading)
        implements BulkFormat<Event, FileSourceSplit> {

    private static final int BATCH_RECORDS = 1024;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int LINE_BITS = 40;

    @Override
    public Reader<Event> createReader(Configuration config, FileSourceSplit split)
            throws IOException {
        int number = InOrder.number(split);
        ByteWindow window = new ByteWindow(Files.newInputStream(feed.path(number)));
        try {
            FileFeed.Part part = feed.parts().get(number);
            RecordReader records =
                    part.format()
                            .open(
                                    window,
                                    new EventMaker(
                                            new Slots(layout, reading.tableKey()),
                                            partitions[number],
                                            reading.keepRaw()),
                                    part.name());
            records.hints().fallBackOn(feed.hints());
            CheckpointedPosition position = split.getReaderPosition().orElse(null);
            if (position != null) {
                window.resume(
                        position.getOffset(), position.getRecordsAfterOffset() % (1L << LINE_BITS));
                for (long done = position.getRecordsAfterOffset() >> LINE_BITS; done > 0; done--) {
                    records.next();
                }
            }
            return new Batches(window, records);
        } catch (BadValue | IOException e) {
            window.close();
            throw new IOException(
                    feed.path(number) + " has changed since the job started: " + e.getMessage());
        }
    }

    @Override
    public Reader<Event> restoreReader(Configuration config, FileSourceSplit split)
            throws IOException {
        int number = InOrder.number(split);
        Checksum planned = feed.parts().get(number).checksum();
        if (planned != null && !planned.equals(Checksum.of(feed.path(number), planned.bytes()))) {
            throw new Halt(
                    feed.path(number)
                            + " has changed since the job started, so it cannot go on in the middle of it. Put the old file back, or start without the old state");
        }
        return createReader(config, split);
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<Event> getProducedType() {
        return Codec.EVENT.info();
    }

    private record Batches(ByteWindow window, RecordReader records) implements Reader<Event> {

        @Override
        public @Nullable RecordIterator<Event> readBatch() throws IOException {
            Queue<RecordAndPosition<Event>> batch = new ArrayDeque<>(BATCH_RECORDS);
            long full = window.offset() + BATCH_BYTES;
            Event event;
            while (batch.size() < BATCH_RECORDS
                    && window.offset() < full
                    && (event = records.next()) != null) {
                batch.add(
                        new RecordAndPosition<>(
                                event,
                                window.offset(),
                                window.line() + ((long) records.givenOfBatch() << LINE_BITS)));
            }
            return batch.isEmpty()
                    ? null
                    : new RecordIterator<>() {
                        @Override
                        public @Nullable RecordAndPosition<Event> next() {
                            return batch.poll();
                        }

                        @Override
                        public void releaseBatch() {}
                    };
        }

        @Override
        public void close() throws IOException {
            window.close();
        }
    }
}
