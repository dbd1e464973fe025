package dev.weir.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Postgres server from the installed binaries. As root, it runs as the user postgres. */
public final class Postgres implements AutoCloseable {

    public static final String USER = "weir";
    public static final String PASSWORD = "s3cret-of-the-database";

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static @Nullable Postgres shared;

    private final Path binaries;
    private final Path folder = Files.createTempDirectory("weir-postgres");
    private final int port = Processes.freePort();

    private Postgres(Path binaries) throws IOException {
        this.binaries = binaries;
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem()
                            .getUserPrincipalLookupService()
                            .lookupPrincipalByName("postgres"));
        }
        run(
                "initdb",
                "-U",
                USER,
                "-A",
                "scram-sha-256",
                "--pwfile=password",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        start();
    }

    /** One server for all tests of this JVM. Without Postgres a test is skipped, or in CI fails. */
    public static synchronized Postgres shared() throws IOException {
        if (shared == null) {
            shared =
                    new Postgres(
                            findBinaries()
                                    .orElseThrow(
                                            () ->
                                                    Processes.missing(
                                                            "Postgres is not installed (on Debian: apt-get install postgresql)")));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    private static Optional<Path> findBinaries() {
        File[] versions =
                Objects.requireNonNullElse(
                        new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Stream<Path> debian =
                Arrays.stream(versions)
                        .map(version -> version.toPath().resolve("bin"))
                        .sorted(Comparator.reverseOrder());
        return Stream.concat(debian, Processes.onPath("initdb").map(Path::getParent))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst();
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command =
                new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.addAll(List.of(binaries.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        Process process =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(folder.resolve("log").toFile())
                        .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed:\n" + Files.readString(folder.resolve("log")));
        }
    }

    public void start() throws IOException {
        run(
                "pg_ctl",
                "-w",
                "-l",
                "server.log",
                "-o",
                "-h 127.0.0.1 -p " + port + " -k '' -c fsync=off -c wal_level=logical",
                "start");
    }

    /** Without warning to its clients. */
    public void stop() throws IOException {
        run("pg_ctl", "-w", "-m", "immediate", "stop");
    }

    public int port() {
        return port;
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    /** A job file's {@code jdbc} setting for a table. */
    public String setting(String table) {
        return "{url: '%s', table: '%s', user: %s, password: %s}"
                .formatted(url(), table, USER, PASSWORD);
    }

    /** Runs SQL. Each row of its result, if it has one, is its values joined by commas. */
    public List<String> sql(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(url(), USER, PASSWORD);
                Statement statement = connection.createStatement()) {
            for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
                    result != null && result.next(); ) {
                StringJoiner row = new StringJoiner(",");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    @Override
    public void close() {
        try {
            stop();
            Processes.deleteTree(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
