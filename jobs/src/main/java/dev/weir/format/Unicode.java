package dev.weir.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.weir.core.text.Encodings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file's text as UTF-8 or single bytes, without a byte order mark.
 *
 * @param marked whether it had one
 * @param wide whether it was UTF-16
 */
public record Unicode(InputStream bytes, boolean marked, boolean wide) {

    static Unicode of(InputStream file) throws IOException {
        BOMInputStream plain =
                BOMInputStream.builder()
                        .setInputStream(file)
                        .setByteOrderMarks(
                                ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get();
        PushbackInputStream rest = new PushbackInputStream(plain, 4);
        Charset charset =
                plain.hasBOM() ? Charset.forName(plain.getBOMCharsetName()) : byZeros(peek(rest));
        return charset.equals(UTF_8)
                ? new Unicode(rest, plain.hasBOM(), false)
                : new Unicode(
                        ReaderInputStream.builder()
                                .setReader(new InputStreamReader(rest, charset))
                                .setCharset(UTF_8)
                                .get(),
                        plain.hasBOM(),
                        true);
    }

    static byte[] peek(PushbackInputStream stream) throws IOException {
        byte[] head = stream.readNBytes(4);
        stream.unread(head);
        return head;
    }

    /** UTF-16 without a mark shows itself by the zeros of its first two characters. */
    private static Charset byZeros(byte[] head) {
        if (head.length == 4 && head[0] != 0 && head[1] == 0 && head[3] == 0) {
            return StandardCharsets.UTF_16LE;
        }
        return head.length == 4 && head[0] == 0 && head[1] != 0 && head[2] == 0
                ? StandardCharsets.UTF_16BE
                : UTF_8;
    }

    /** A whole file's text, which may also be Windows-1252. */
    public static String text(byte[] file) {
        try {
            byte[] bytes = of(new ByteArrayInputStream(file)).bytes.readAllBytes();
            return requireNonNullElseGet(
                    Encodings.strictly(UTF_8, bytes, 0, bytes.length),
                    () -> new String(bytes, Encodings.WINDOWS_1252));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
