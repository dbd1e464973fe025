package dev.weir.format.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.weir.core.row.Column;
import dev.weir.core.row.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns that a message offers: a path for each value, through nested messages. */
final class ProtoColumns {
    private static final Map<String, Type> WELL_KNOWN =
            Map.of(
                    "google.protobuf.Timestamp",
                    Type.TIMESTAMP,
                    "google.type.Date",
                    Type.DATE,
                    "confluent.type.Decimal",
                    Type.decimal(Type.MAX_PRECISION, 9),
                    "google.protobuf.Struct",
                    Type.JSON,
                    "google.protobuf.Value",
                    Type.JSON,
                    "google.protobuf.ListValue",
                    Type.JSON);

    private ProtoColumns() {}

    static List<Column> of(Descriptor message) {
        return inside("", List.of(message)).toList();
    }

    private static Stream<Column> inside(String prefix, List<Descriptor> messages) {
        return messages.get(messages.size() - 1).getFields().stream()
                .flatMap(field -> of(prefix + field.getName(), field, messages));
    }

    private static Stream<Column> of(String path, FieldDescriptor field, List<Descriptor> around) {
        if (field.isRepeated()
                || field.getJavaType() != FieldDescriptor.JavaType.MESSAGE
                || around.contains(field.getMessageType())) {
            return Stream.of(new Column(path, field.isRepeated() ? Type.JSON : typeOf(field)));
        }
        Descriptor message = field.getMessageType();
        Type known = WELL_KNOWN.get(message.getFullName());
        if (known != null || message.getFullName().matches("google\\.protobuf\\.\\w+Value")) {
            return Stream.of(
                    new Column(path, known != null ? known : typeOf(message.getFields().get(0))));
        }
        return inside(path + ".", Stream.concat(around.stream(), Stream.of(message)).toList());
    }

    private static Type typeOf(FieldDescriptor field) {
        return switch (field.getType()) {
            case BOOL -> Type.BOOLEAN;
            case INT32, SINT32, SFIXED32 -> Type.INT;
            case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> Type.BIGINT;
            case UINT64, FIXED64 -> Type.decimal(20, 0);
            case FLOAT, DOUBLE -> Type.DOUBLE;
            case MESSAGE, GROUP -> Type.JSON;
            default -> Type.STRING;
        };
    }
}
