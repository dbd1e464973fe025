package dev.weir.format.registry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.core.text.BadValue;
import dev.weir.format.Encoding;
import dev.weir.format.avro.AvroEncoding;
import dev.weir.format.json.JsonEncoding;
import dev.weir.format.protobuf.ProtoFiles;
import dev.weir.format.protobuf.ProtobufEncoding;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The encodings of a registry's schemas, each fetched once. Not thread-safe. */
final class Schemas {

    /** A schema's encoding and its {@code format}, or why records of it are rejected. */
    record Found(@Nullable Encoding encoding, String format, String problem) {}

    /** Damaged records can name any number of ids. */
    private static final int MAX_KEPT = 10_000;

    private final Registry registry;
    private final Cache<String, Found> known =
            Caffeine.newBuilder().maximumSize(MAX_KEPT).executor(Runnable::run).build();

    Schemas(Registry registry) {
        this.registry = registry;
    }

    /** {@code id} is {@code ids/7} or {@code guids/...}. It fails only for an outage. */
    Found get(String id) throws BadValue {
        Found found = known.getIfPresent(id);
        if (found == null) {
            found = fetch(id);
            known.put(id, found);
        }
        return found;
    }

    private Found fetch(String id) throws BadValue {
        return fetch("/schemas/" + id, "its schema " + id.substring(id.indexOf('/') + 1));
    }

    Found latest(String subject) throws BadValue {
        return fetch(Registry.versions(subject) + "/latest", "the subject " + subject);
    }

    private Found fetch(String path, String name) throws BadValue {
        Map<?, ?> schema = registry.schema(path);
        if (schema == null) {
            return new Found(null, "", name + " is not in " + registry);
        }
        String format =
                String.valueOf(requireNonNullElse(schema.get("schemaType"), "AVRO"))
                        .toLowerCase(Locale.ROOT);
        if (format.equals("json")) {
            return new Found(new JsonEncoding(), format, "");
        }
        try {
            Map<String, String> texts = new LinkedHashMap<>();
            addReferences(schema, new HashSet<>(), texts);
            String text = (String) requireNonNull(schema.get("schema"));
            return new Found(
                    format.equals("avro")
                            ? AvroEncoding.of(
                                    Stream.concat(texts.values().stream(), Stream.of(text))
                                            .toList())
                            : ProtobufEncoding.indexed(ProtoFiles.descriptorSet(text, texts::get)),
                    format,
                    "");
        } catch (BadValue e) {
            if (e.isPassing()) {
                throw e;
            }
            return new Found(null, format, e.at(name).reason());
        }
    }

    /** By name, each after those that it refers to. */
    private void addReferences(Map<?, ?> schema, Set<String> seen, Map<String, String> texts)
            throws BadValue {
        for (Object item :
                schema.get("references") instanceof List<?> references ? references : List.of()) {
            if (item instanceof Map<?, ?> reference
                    && reference.get("name") instanceof String name
                    && seen.add(name)) {
                Map<?, ?> other =
                        registry.schema(
                                Registry.versions(String.valueOf(reference.get("subject")))
                                        + "/"
                                        + reference.get("version")
                                        + "?deleted=true");
                if (other == null) {
                    throw new BadValue("it refers to " + name + ", which is not in " + registry);
                }
                addReferences(other, seen, texts);
                texts.put(name, (String) requireNonNull(other.get("schema")));
            }
        }
    }
}
