package dev.weir.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Tells UTF-8, UTF-16 and Windows-1252 apart. */
public final class Encodings {

    public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private Encodings() {}

    /** A whole file's text, without its byte order mark. */
    public static String decode(byte[] bytes) {
        Charset wide = utf16(bytes, bytes.length);
        String text =
                wide != null ? new String(bytes, wide) : strictly(UTF_8, bytes, 0, bytes.length);
        text = text != null ? text : new String(bytes, WINDOWS_1252);
        return text.startsWith("\ufeff") ? text.substring(1) : text;
    }

    /** The kind of UTF-16 that these first bytes show, by a mark or by their zeros, if any. */
    public static @Nullable Charset utf16(byte[] head, int length) {
        boolean four = length >= 4;
        if ((length >= 2 && head[0] == (byte) 0xFF && head[1] == (byte) 0xFE)
                || (four && head[0] != 0 && head[1] == 0 && head[3] == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        if ((length >= 2 && head[0] == (byte) 0xFE && head[1] == (byte) 0xFF)
                || (four && head[0] == 0 && head[1] != 0 && head[2] == 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return null;
    }

    /** The text, or null if the bytes are not valid in the charset. */
    public static @Nullable String strictly(Charset charset, byte[] bytes, int start, int length) {
        CharBuffer text = CharBuffer.allocate(length);
        boolean valid =
                !charset.newDecoder()
                        .decode(ByteBuffer.wrap(bytes, start, length), text, true)
                        .isError();
        return valid ? text.flip().toString() : null;
    }

    /** Whether some bytes form a character beyond ASCII in UTF-8, which is rare by chance. */
    public static boolean showsUtf8(byte[] bytes, int start, int length) {
        String text = new String(bytes, start, length, UTF_8);
        long valid = text.chars().filter(next -> next > 0x7F && next != '\ufffd').count();
        return valid > 0 && valid >= text.chars().filter(next -> next == '\ufffd').count();
    }
}
