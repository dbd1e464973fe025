package dev.weir.format.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import dev.weir.core.text.BadValue;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links a Protobuf schema with those that it imports. */
public final class ProtoFiles {

    /**
     * Finds an imported file, as text or as a descriptor in base64; null if it has none of that
     * name.
     */
    public interface Imports {
        @Nullable String find(String name) throws BadValue;
    }

    /** What a registry knows without being given it. */
    private static final Map<String, FileDescriptor> WELL_KNOWN =
            Stream.of(
                            AnyProto.getDescriptor(),
                            DurationProto.getDescriptor(),
                            EmptyProto.getDescriptor(),
                            FieldMaskProto.getDescriptor(),
                            StructProto.getDescriptor(),
                            TimestampProto.getDescriptor(),
                            WrappersProto.getDescriptor())
                    .collect(Collectors.toMap(FileDescriptor::getName, file -> file));

    private static final Map<String, String> WELL_KNOWN_TEXTS =
            Map.of(
                    "confluent/type/decimal.proto",
                            "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }",
                    "google/type/date.proto",
                            "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
                    "google/type/timeofday.proto",
                            "package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }",
                    "google/type/money.proto",
                            "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }");

    private ProtoFiles() {}

    /**
     * A set of descriptors, with the schema's own last. The schema is text, or a descriptor in
     * base64.
     */
    public static byte[] descriptorSet(String schema, Imports imports) throws BadValue {
        Map<String, FileDescriptorProto> files = new LinkedHashMap<>();
        add("the schema", schema, imports, new HashSet<>(), files);
        return FileDescriptorSet.newBuilder().addAllFile(files.values()).build().toByteArray();
    }

    private static void add(
            String name,
            String schema,
            Imports imports,
            Set<String> seen,
            Map<String, FileDescriptorProto> files)
            throws BadValue {
        FileDescriptorProto file;
        try {
            file =
                    schema.matches("[A-Za-z\\d+/]+=*")
                            ? FileDescriptorProto.parseFrom(Base64.getDecoder().decode(schema))
                                    .toBuilder()
                                    .setName(name)
                                    .build()
                            : ProtoText.parse(name, schema);
        } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new BadValue("it is neither a Protobuf schema nor its descriptor");
        }
        for (String other : file.getDependencyList()) {
            if (seen.add(other) && !WELL_KNOWN.containsKey(other)) {
                String text =
                        WELL_KNOWN_TEXTS.containsKey(other)
                                ? "syntax = \"proto3\"; " + WELL_KNOWN_TEXTS.get(other)
                                : imports.find(other);
                if (text != null) {
                    add(other, text, imports, seen, files);
                }
            }
        }
        files.put(name, file);
    }

    /**
     * In the set's order. An import that is missing does no harm unless a field has a type from it.
     */
    static List<FileDescriptor> link(byte[] descriptorSet) throws BadValue {
        Map<String, FileDescriptor> known = new HashMap<>(WELL_KNOWN);
        List<FileDescriptor> files = new ArrayList<>();
        try {
            for (FileDescriptorProto file :
                    FileDescriptorSet.parseFrom(descriptorSet).getFileList()) {
                List<FileDescriptor> imported = new ArrayList<>();
                for (String name : file.getDependencyList()) {
                    imported.add(
                            known.containsKey(name)
                                    ? known.get(name)
                                    : FileDescriptor.buildFrom(
                                            FileDescriptorProto.newBuilder().setName(name).build(),
                                            new FileDescriptor[0]));
                }
                files.add(FileDescriptor.buildFrom(file, imported.toArray(FileDescriptor[]::new)));
                known.put(file.getName(), files.get(files.size() - 1));
            }
        } catch (InvalidProtocolBufferException e) {
            throw new BadValue(
                    "it is neither a .proto file nor a descriptor set, as protoc --include_imports -o writes it");
        } catch (DescriptorValidationException e) {
            throw new BadValue("the Protobuf schema does not resolve: " + e.getMessage());
        }
        return files;
    }
}
