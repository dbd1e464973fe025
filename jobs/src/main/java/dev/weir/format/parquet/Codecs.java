package dev.weir.format.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Parquet's codecs without Hadoop, from the libraries that Kafka's client brings. */
final class Codecs implements CompressionCodecFactory {

    private record Codec(CompressionCodecName name)
            implements BytesInputCompressor, BytesInputDecompressor {

        private static byte[] array(BytesInput bytes) throws IOException {
            return bytes.toInputStream().readNBytes((int) bytes.size());
        }

        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            byte[] plain = array(page);
            return BytesInput.from(
                    switch (name) {
                        case SNAPPY -> Snappy.compress(plain);
                        case ZSTD -> Zstd.compress(plain);
                        case GZIP -> gzip(plain);
                        default -> plain;
                    });
        }

        private static byte[] gzip(byte[] plain) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(plain);
            }
            return packed.toByteArray();
        }

        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            byte[] packed = array(page);
            byte[] plain =
                    switch (size == 0 ? CompressionCodecName.UNCOMPRESSED : name) {
                        case UNCOMPRESSED -> size == 0 ? new byte[0] : packed;
                        case SNAPPY ->
                                Snappy.uncompressedLength(packed) == size
                                        ? Snappy.uncompress(packed)
                                        : new byte[0];
                        case ZSTD -> Zstd.decompress(packed, size);
                        case GZIP ->
                                new GZIPInputStream(new ByteArrayInputStream(packed))
                                        .readAllBytes();
                        default ->
                                throw new IOException(
                                        "it is compressed with "
                                                + name
                                                + ", and only snappy, zstd and gzip are read");
                    };
            if (plain.length != size) {
                throw new IOException("a page has the wrong size");
            }
            return BytesInput.from(plain);
        }

        @Override
        public void decompress(ByteBuffer packed, int packedSize, ByteBuffer plain, int size) {
            throw new UnsupportedOperationException("Pages are on the heap");
        }

        @Override
        public CompressionCodecName getCodecName() {
            return name;
        }

        @Override
        public void release() {}
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
        return new Codec(name);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
        return new Codec(name);
    }

    @Override
    public void release() {}
}
