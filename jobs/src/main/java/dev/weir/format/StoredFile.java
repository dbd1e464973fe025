package dev.weir.format;

import java.io.IOException;
import java.io.InputStream;

/** A file that can be read from any place. */
public interface StoredFile {

    /** The storage has failed, which says nothing about the file's content. */
    final class Unreachable extends IOException {
        private static final long serialVersionUID = 1L;

        public Unreachable(String path, IOException cause) {
            super(path + " cannot be read", cause);
        }
    }

    /** Relative to its input's folder. */
    String name();

    /** Whole, for people to read. */
    String path();

    long size();

    /** The stream fails only as {@link Unreachable}, and never ends before the file does. */
    InputStream from(long offset) throws IOException;
}
