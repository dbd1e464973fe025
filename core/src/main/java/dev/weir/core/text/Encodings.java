package dev.weir.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Tells UTF-8 from Windows-1252. */
public final class Encodings {

    public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private Encodings() {}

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
