package dev.weir.format.registry;

import dev.weir.core.row.Schema;
import dev.weir.core.text.BadValue;
import dev.weir.format.Encoder;
import dev.weir.format.avro.AvroRows;
import java.nio.ByteBuffer;
import java.time.ZoneId;

/** Writes Avro behind the id of its schema, which it registers. */
public record RegisteredAvro(Registry registry) implements Encoder.Factory {

    private static String schema(Schema columns, String subject) throws BadValue {
        return AvroRows.schema(columns, subject.endsWith("-key") ? "Key" : "Value");
    }

    @Override
    public Encoder open(Schema columns, ZoneId zone, String subject) throws BadValue {
        int id = registry.register(subject, schema(columns, subject));
        return new AvroRows(
                columns, ByteBuffer.allocate(FramedDecoder.PREFIX_BYTES).putInt(1, id).array());
    }

    @Override
    public void probe(Schema columns, String subject) throws BadValue {
        String schema = schema(columns, subject);
        registry.probe();
        registry.checkCompatible(subject, schema);
    }
}
