package dev.weir.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** SeaweedFS's S3 server on loopback, with one bucket. */
public final class ObjectStore implements AutoCloseable {

    public static final String BUCKET = "s3://lake";
    public static final String SECRET = "s3cret-of-the-store";

    private final Path folder = Files.createTempDirectory("weir-s3");
    private final int port = Processes.freePort();
    private final Process process;

    /** Without {@code weed} on the PATH a test is skipped, or in CI fails. */
    public ObjectStore() throws IOException {
        Files.writeString(
                folder.resolve("s3.json"),
                "{\"identities\":[{\"name\":\"weir\",\"credentials\":[{\"accessKey\":\"weir\",\"secretKey\":\""
                        + SECRET
                        + "\"}],\"actions\":[\"Admin\",\"Read\",\"Write\",\"List\",\"Tagging\"]}]}");
        Path weed =
                Processes.onPath("weed")
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        Processes.missing(
                                                "SeaweedFS is not installed (conda-forge has seaweedfs)"));
        List<String> command =
                new ArrayList<>(
                        List.of(
                                weed.toString(),
                                "server",
                                "-dir=.",
                                "-ip=127.0.0.1",
                                "-ip.bind=127.0.0.1",
                                "-master.telemetry=false",
                                "-master.volumeSizeLimitMB=64",
                                "-volume.max=50",
                                "-s3",
                                "-s3.port.iceberg=0",
                                "-s3.config=s3.json"));
        for (String part : List.of("master", "volume", "filer", "s3")) {
            command.add("-" + part + ".port=" + (part.equals("s3") ? port : Processes.freePort()));
            command.add("-" + part + ".port.grpc=" + Processes.freePort());
        }
        process =
                Processes.start(
                        new ProcessBuilder(command).directory(folder.toFile()),
                        folder.resolve("log"));
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .untilAsserted(() -> curl("", "-X", "PUT"));
    }

    private void curl(String key, String... options) throws IOException {
        List<String> call =
                new ArrayList<>(
                        List.of(
                                "curl",
                                "-sSf",
                                "--noproxy",
                                "*",
                                "--aws-sigv4",
                                "aws:amz:us-east-1:s3",
                                "-u",
                                "weir:" + SECRET,
                                "-H",
                                "x-amz-content-sha256:UNSIGNED-PAYLOAD",
                                "http://127.0.0.1:" + port + "/lake" + key));
        call.addAll(List.of(options));
        Processes.run(call, folder.resolve("curl.log"));
    }

    public void upload(Path file, String key) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .untilAsserted(() -> curl("/" + key, "-T", file.toString()));
    }

    public String download(String key) throws IOException {
        curl("/" + key, "-o", "object");
        return Files.readString(folder.resolve("object"));
    }

    /**
     * A job file's {@code flink} setting. It names the keys' provider, so that no other is asked.
     */
    public String options() {
        return "{s3.endpoint: 'http://127.0.0.1:"
                + port
                + "', s3.endpoint.region: us-east-1, s3.path.style.access: true, s3.access-key: weir, s3.secret-key: "
                + SECRET
                + ", fs.s3a.aws.credentials.provider: org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider}";
    }

    /** STOP freezes the server, and CONT lets it go on. */
    public void signal(String name) throws IOException {
        Processes.signal(process, name);
    }

    @Override
    public void close() throws IOException {
        Processes.kill(process);
        Processes.deleteTree(folder);
    }
}
