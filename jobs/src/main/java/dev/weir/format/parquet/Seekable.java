package dev.weir.format.parquet;

import dev.weir.format.StoredFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** A file as Parquet's reader takes it. */
record Seekable(StoredFile file) implements InputFile {

    /** Opens the file anew after each jump. */
    private static final class Cursor extends InputStream {
        private final StoredFile file;
        private @Nullable InputStream in;
        private long position;

        Cursor(StoredFile file) {
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (in == null) {
                in = new BufferedInputStream(file.from(position));
            }
            int read = in.read(bytes, offset, length);
            position += Math.max(0, read);
            return read;
        }

        @Override
        public void close() throws IOException {
            InputStream open = in;
            in = null;
            if (open != null) {
                open.close();
            }
        }
    }

    @Override
    public long getLength() {
        return file.size();
    }

    @Override
    public SeekableInputStream newStream() {
        Cursor cursor = new Cursor(file);
        return new DelegatingSeekableInputStream(cursor) {
            @Override
            public long getPos() {
                return cursor.position;
            }

            @Override
            public void seek(long position) throws IOException {
                if (position != cursor.position) {
                    cursor.close();
                    cursor.position = position;
                }
            }
        };
    }

    @Override
    public String toString() {
        return "it";
    }
}
