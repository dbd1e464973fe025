package dev.weir.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.row.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers as people write them. */
class NumberParserTest {

    private static final Type MONEY = Type.decimal(12, 2);

    private static Object parse(Type type, String text, String... seenBefore) throws BadValue {
        FormatHints hints = new FormatHints(false);
        Arrays.stream(seenBefore).forEach(seen -> hints.observe(type, seen));
        return ValueParser.of(type, null, ZoneOffset.UTC, hints).parse(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1234.5",
                " +1234.500 ",
                "1,234.50",
                "1.234,50",
                "1234,5",
                "1 234,50",
                "1\u00a0234,50",
                "1'234.50",
                "1.2345e3",
                "123450E-2",
                "01234.50"
            })
    void readsTheSameAmount(String text) throws BadValue {
        assertThat(parse(MONEY, text)).isEqualTo(new BigDecimal("1234.50"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "17850.0|17850",
                "1e3|1000",
                "1,234|1234",
                "1.234.567|1234567",
                "12,34,567|1234567",
                "(5)|-5",
                "\u22125|-5",
                "-9223372036854775808|-9223372036854775808",
                "NA|",
                "null|",
                "N/A|",
                "' '|"
            })
    void readsIntegersAndNulls(String text, Long expected) throws BadValue {
        assertThat(parse(Type.BIGINT, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1.005|more decimal places",
                "1,234|give the column format",
                "12345678901|too large",
                "1e999999999999|exponent",
                "1,23,4|is not a",
                "1.2.3|is not a",
                "$5|is not a",
                "-|is not a",
                ".|is not a",
                "1 2|is not a"
            })
    void neverGuessesOrRounds(String text, String reason) {
        assertThatThrownBy(() -> parse(MONEY, text)).hasMessageContaining(reason);
    }

    @Test
    void otherValuesOrAFormatSettleWhatIsAmbiguous() throws BadValue {
        assertThat(parse(MONEY, "1.234", "5,25")).isEqualTo(new BigDecimal("1234.00"));
        assertThat(parse(MONEY, "1,234", "5.25")).isEqualTo(new BigDecimal("1234.00"));
        assertThat(
                        ValueParser.of(
                                        Type.DOUBLE,
                                        "decimal-comma",
                                        ZoneOffset.UTC,
                                        new FormatHints(false))
                                .parse("1,234"))
                .isEqualTo(1.234);
        assertThatThrownBy(
                        () ->
                                ValueParser.of(
                                                Type.DOUBLE,
                                                null,
                                                ZoneOffset.UTC,
                                                new FormatHints(true))
                                        .parse("1.234"))
                .hasMessageContaining("decimal-comma");
        assertThatThrownBy(() -> parse(Type.DOUBLE, "9".repeat(401)))
                .hasMessageContaining("400 characters");
    }

    @Property(tries = 5000, seed = "14")
    void agreesWithBigDecimal(@ForAll long seed) throws BadValue {
        Random random = new Random(seed);
        BigDecimal number =
                new BigDecimal(new BigInteger(random.nextInt(75), random), random.nextInt(8))
                        .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1));
        Type type = Type.decimal(8 + random.nextInt(20), random.nextInt(8));
        String text = number.toPlainString();
        assertThat(parse(Type.DOUBLE, text)).isEqualTo(Double.parseDouble(text));
        if (number.stripTrailingZeros().scale() <= type.scale()
                && number.setScale(type.scale()).precision() <= type.precision()) {
            assertThat(parse(type, text)).isEqualTo(number.setScale(type.scale()));
        } else {
            assertThatThrownBy(() -> parse(type, text)).isInstanceOf(BadValue.class);
        }
    }
}
