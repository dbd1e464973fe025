package dev.weir.core.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A run of bytes that is looked for again and again, eight at a time. */
public final class Phrase {

    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int TWO_WORDS = 2 * Long.BYTES;

    private final byte[] bytes;
    private final long first;
    private final long second;
    private final long firstMask;
    private final long secondMask;

    public Phrase(byte[] text, int start, int end) {
        bytes = Arrays.copyOfRange(text, start, end);
        byte[] padded = Arrays.copyOf(bytes, TWO_WORDS);
        first = word(padded, 0);
        second = word(padded, Long.BYTES);
        Arrays.fill(padded, 0, Math.min(TWO_WORDS, bytes.length), (byte) -1);
        firstMask = word(padded, 0);
        secondMask = word(padded, Long.BYTES);
    }

    /** Eight bytes, with the first as the lowest. */
    public static long word(byte[] text, int at) {
        return (long) WORDS.get(text, at);
    }

    public int length() {
        return bytes.length;
    }

    /** Whether the text has it at {@code start}, and before {@code end}. */
    public boolean isAt(byte[] text, int start, int end) {
        if (bytes.length > end - start) {
            return false;
        }
        if (bytes.length > TWO_WORDS || start > text.length - TWO_WORDS) {
            return Arrays.equals(bytes, 0, bytes.length, text, start, start + bytes.length);
        }
        return (word(text, start) & firstMask) == first
                && (word(text, start + Long.BYTES) & secondMask) == second;
    }
}
