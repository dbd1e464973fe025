package dev.weir.connector.file;

import dev.weir.format.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.commons.io.input.ProxyInputStream;

/** A file, as it was when its folder was listed. */
public record Listed(Location folder, String name, long size, long modified)
        implements StoredFile, Serializable {

    public Location location() {
        return folder.resolve(name);
    }

    @Override
    public String path() {
        return location().toString();
    }

    @Override
    public InputStream from(long offset) throws IOException {
        try {
            return new ProxyInputStream(location().open(offset)) {
                private long position = offset;

                @Override
                protected void afterRead(int count) throws IOException {
                    position += Math.max(0, count);
                    if (count < 0 && position < size) {
                        throw new IOException(
                                "it ends after " + position + " of its " + size + " bytes");
                    }
                }

                @Override
                public long skip(long count) throws IOException {
                    long skipped = super.skip(count);
                    position += skipped;
                    return skipped;
                }

                @Override
                protected void handleIOException(IOException cause) throws IOException {
                    throw new Unreachable(path(), cause);
                }
            };
        } catch (IOException e) {
            throw new Unreachable(path(), e);
        }
    }
}
