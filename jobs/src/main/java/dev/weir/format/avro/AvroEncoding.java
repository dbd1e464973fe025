package dev.weir.format.avro;

import dev.weir.core.row.Column;
import dev.weir.core.text.BadValue;
import dev.weir.format.Decoder;
import dev.weir.format.Encoding;
import dev.weir.format.Selection;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/**
 * Bare Avro records of one schema.
 *
 * @param schemas the texts of those that it refers to, each after its own references, and then its
 *     own
 */
public record AvroEncoding(List<String> schemas) implements Encoding {

    public static AvroEncoding of(List<String> schemas) throws BadValue {
        AvroEncoding encoding = new AvroEncoding(List.copyOf(schemas));
        try {
            encoding.parse();
        } catch (AvroRuntimeException | IllegalArgumentException e) {
            throw new BadValue(
                    "it is not an Avro schema: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
        return encoding;
    }

    /** Names and defaults play no part in reading, so odd ones stop nothing. */
    private Schema parse() {
        Schema.Parser parser =
                new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        schemas.subList(0, schemas.size() - 1).forEach(parser::parse);
        return parser.parse(schemas.get(schemas.size() - 1));
    }

    @Override
    public Decoder decoder(Selection wanted) {
        return new AvroDecoder(parse(), wanted);
    }

    @Override
    public List<Column> columns() {
        return AvroColumns.of(parse());
    }
}
