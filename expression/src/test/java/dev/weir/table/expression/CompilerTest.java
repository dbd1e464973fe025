package dev.weir.table.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.row.Schema;
import dev.weir.core.row.Type;
import dev.weir.core.row.Values;
import dev.weir.core.text.BadValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An expression gives the right value, or says why it has none. */
class CompilerTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Schema COLUMNS =
            Schema.of()
                    .plus("price", Type.decimal(20, 8))
                    .plus("total", Type.decimal(38, 2))
                    .plus("units", Type.INT)
                    .plus("big", Type.BIGINT)
                    .plus("at", Type.TIMESTAMP)
                    .plus("day", Type.DATE)
                    .plus("text", Type.STRING)
                    .plus("ratio", Type.DOUBLE)
                    .plus("none", Type.BIGINT);
    private static final Object[] ROW = {
        new BigDecimal("0.00000040"),
        new BigDecimal("0.00"),
        3L,
        Long.MAX_VALUE,
        Instant.parse("2026-03-30T10:00:00Z").toEpochMilli(),
        LocalDate.of(2026, 3, 30).toEpochDay(),
        "2026-10-25T01:30:00Z",
        1e30,
        null
    };

    private static String evaluate(String sql) {
        try {
            Expression compiled =
                    InstantiationUtil.cloneUnchecked(
                            Compiler.compile("it", sql, COLUMNS, Vocabulary.of(BERLIN)));
            Object value = compiled.open(CompilerTest.class.getClassLoader(), BERLIN).of(ROW);
            return value == null ? "null" : Values.text(value, compiled.type(), BERLIN);
        } catch (BadValue e) {
            return e.reason();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            textBlock =
                    """
        price * units # 0.00000120
        price * units > 0.0000011 # true
        price * units = total # false
        total IN (0.001, 5) # false
        CAST(price * units AS STRING) # 0.00000120
        total + price # 0.00000040
        CASE WHEN units > 5 THEN total ELSE price END # 0.00000040
        IF(units > 5, total, price) # 0.00000040
        GREATEST(total, price) # 0.00000040
        price * units / 2 # 0.00000060
        big * 4 / 8 # 4611686018427387903
        big + 1 - units # 9223372036854775805
        CAST(big * 2 AS DECIMAL(20,0)) # 18446744073709551614
        TRY_CAST(big AS INT) # null
        CAST(-7.9 AS INT) + units # -4
        -7 / 2 + -7 % 2 + MOD(units, 2) # -3
        FLOOR(1.0 / units * units) # 1
        ROUND((total + 1) / units, 10) # 0.3333333333
        ROUND(1250, -2) + ABS(-units) # 1303
        none / 0 # null
        CASE WHEN total <> 0 THEN 1 / total END # null
        units BETWEEN -1 AND 1 + 2 # true
        units * 1e0 / 2 # 1.5
        SUBSTRING('a-b-c', units - 1 + 1, 1) || '*' # b*
        TRY_CAST(REPLACE('555-010-0199', '-', '') AS INT) # null
        FLOOR(at TO MONTH) # 2026-03-01T00:00:00+01:00
        FLOOR(at - INTERVAL '1' DAY TO DAY) # 2026-03-29T00:00:00+01:00
        FLOOR(at TO WEEK) # 2026-03-29T00:00:00+01:00
        CEIL(at TO WEEK) # 2026-04-05T00:00:00+02:00
        CEIL(at TO QUARTER) # 2026-04-01T00:00:00+02:00
        CEIL(FLOOR(at TO YEAR) TO YEAR) # 2026-01-01T00:00:00+01:00
        FLOOR(day TO MONTH) # 2026-03-01
        EXTRACT(EPOCH FROM at) # 1774864800
        EXTRACT(DAY FROM day) * 2 # 60
        TO_TIMESTAMP(text) # 2026-10-25T02:30:00+01:00
        CAST(text AS TIMESTAMP) # 2026-10-25T02:30:00+01:00
        UNIX_TIMESTAMP(text) # 1792891800
        TO_DATE('30.03.26', 'dd.MM.yy') = day # true
        DATE_FORMAT(text, 'HH:mm') # 02:30
        TIMESTAMPDIFF(HOUR, TIMESTAMP '2026-10-25 00:30:00', TO_TIMESTAMP(text)) # 2
        COALESCE(TO_TIMESTAMP(text, 'dd/MM/yyyy'), at) # 2026-03-30T12:00:00+02:00
        TRY_CAST('2026-02-30' AS DATE) # null
        WEIR_PARSE_TIME('1.7.2026 12:00', 'd.M.yyyy HH:mm', 'UTC') # 2026-07-01T14:00:00+02:00
        WEIR_PARSE_TIME('soon') # null
        at BETWEEN '2026-03-30T10:00:00Z' AND text AND day IN ('2026-03-30') # true
        JSON_VALUE('{"v": 2}', '$.v' RETURNING DOUBLE) # 2.0
        JSON_VALUE('{}', '$.v' RETURNING DOUBLE DEFAULT 7 ON EMPTY DEFAULT 7 ON ERROR) # 7.0
        'now()' /* rand() */ # now()
        """)
    void theValueIsRight(String sql, String value) {
        assertThat(evaluate(sql)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '"',
            textBlock =
                    """
        big + 1 > 0 # too large for BIGINT
        CAST(big * 2 AS STRING) # too large for BIGINT
        ABS(-big - 1) # too large for BIGINT
        CAST(big AS INT) # too large for INT
        CAST(ratio AS BIGINT) # too large for BIGINT
        CAST('1000' AS DECIMAL(3,1)) IS NULL # too large for DECIMAL(3,1)
        price * price * price # more decimal places
        units / total # divides by zero
        TO_TIMESTAMP(REPLACE(text, '10-25', '02-30')) # it: '2026-02-30T01:30:00Z' is not a TIMESTAMP
        at > '2026-02-30' # '2026-02-30' is not a TIMESTAMP
        WEIR_PARSE_TIME(text, '', 'Mars') # 'Mars' is no time zone
        UNIX_TIMESTAMP() - 1 # the clock
        (units + # not a valid
        """)
    void orTheCauseIsNamed(String sql, String cause) {
        assertThat(evaluate(sql)).contains(cause);
    }
}
