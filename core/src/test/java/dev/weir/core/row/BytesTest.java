package dev.weir.core.row;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stored form of text: its length, and each UTF-16 unit as a varint. */
class BytesTest {

    @ParameterizedTest
    @ValueSource(strings = {"", "plain?", "\u007f", "\u0080", "zoë", "\u0100a", "a\ud800", "日本"})
    void asciiAndOtherTextHaveOneForm(String unit) {
        for (String text : new String[] {unit, "x".repeat(300) + unit, unit.repeat(300)}) {
            BytesOut plain = new BytesOut();
            plain.writeLong(text.length());
            // Undoes the zigzag, which characters do not get.
            text.chars().forEach(point -> plain.writeLong((point >>> 1) ^ -(point & 1)));
            BytesOut out = new BytesOut();

            out.writeString(text);
            assertThat(out.toArray()).isEqualTo(plain.toArray());

            out.writeLong(Long.MIN_VALUE);
            BytesIn in = new BytesIn(out.toArray());
            assertThat(in.readString()).isEqualTo(text);
            assertThat(in.readLong()).isEqualTo(Long.MIN_VALUE);
        }
    }
}
