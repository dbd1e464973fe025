package dev.weir.connector;

import dev.weir.core.row.Schema;
import dev.weir.format.json.JsonRows;
import dev.weir.runtime.ledger.Observer;
import java.time.ZoneId;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/**
 * An output that the job file gives no home: the terminal, or on a cluster the TaskManager's
 * stdout.
 */
public record Console(Observer.Handle observer) implements Destination {

    @Override
    public String identity() {
        return "the terminal";
    }

    @Override
    public String guarantee() {
        return "rows since the last checkpoint are shown again";
    }

    @Override
    public Sink<@Nullable Object[]> sink(Writing writing) {
        return new ConsoleSink(observer, writing.name(), writing.shape().schema(), writing.zone());
    }

    private record ConsoleSink(Observer.Handle observer, String name, Schema schema, ZoneId zone)
            implements Sink<@Nullable Object[]> {
        @Override
        public SinkWriter<@Nullable Object[]> createWriter(WriterInitContext context) {
            JsonRows json = new JsonRows(schema, zone);
            return new SinkWriter<>() {
                @Override
                public void write(@Nullable Object[] row, Context unused) {
                    if (observer.equals(Observer.Handle.NONE)) {
                        System.out.println(name + " " + json.text(row));
                    } else {
                        observer.get().onRow(name, row);
                    }
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
