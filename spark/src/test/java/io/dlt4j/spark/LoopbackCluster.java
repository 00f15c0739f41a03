package io.dlt4j.spark;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;

/**
 * A standalone master and two workers, in a process that listens on loopback alone and ends with this one. As in a real
 * installation, Spark's jars are in its home and come first, and an application brings the others.
 */
final class LoopbackCluster implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    private static final Pattern OF_APPLICATION = Pattern.compile(
            "(classes|/software/amazon/.*|/(dlt4j-|duckdb_jdbc|sqlite-jdbc|postgresql-|arrow-c-data"
                    + "|arrow-memory-unsafe|jackson-datatype-jdk8|jackson-dataformat-toml|failsafe|bcprov|fastcsv|okhttp|okio|kotlin)[^/]*\\.jar)$");

    private final Path home;
    private final List<Path> applicationPath = new ArrayList<>();
    private final String url;
    private final Process process;

    LoopbackCluster() throws IOException {
        home = Files.createTempDirectory("dlt4j-spark-");
        Path jars = Files.createDirectory(home.resolve("jars"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath();
            if (OF_APPLICATION.matcher(entry).find()) {
                applicationPath.add(path);
            } else if (entry.endsWith(".jar")
                    && !entry.contains("slf4j-nop")
                    && !Files.exists(jars.resolve(path.getFileName()))) {
                Files.createSymbolicLink(jars.resolve(path.getFileName()), path);
            }
        }
        int port = freePort();
        url = "spark://" + HOST + ":" + port;
        process = java(
                        List.of(
                                "-Dspark.master.rest.enabled=false",
                                "-cp",
                                sparkJars() + File.pathSeparator + joined(applicationPath)),
                        LoopbackCluster.class.getName(),
                        String.valueOf(port))
                .redirectOutput(home.resolve("cluster.log").toFile())
                .start();
        try {
            awaitPort(port, process::isAlive);
        } catch (IOException e) {
            throw new IOException("The cluster did not start: " + Files.readString(home.resolve("cluster.log")), e);
        }
    }

    /** The cluster's own process. Spark speculates only on another host, so the workers have different names. */
    public static void main(String[] arguments) throws IOException {
        String port = arguments[0];
        new Thread(() -> Master.main(new String[] {"--host", HOST, "--port", port, "--webui-port", "0"})).start();
        awaitPort(Integer.parseInt(port), () -> true);
        for (String host : List.of(HOST, "localhost")) {
            String worker = "--host %s --webui-port 0 --cores 2 --memory 8g --work-dir work/%s spark://%s:%s"
                    .formatted(host, host, HOST, port);
            new Thread(() -> Worker.main(worker.split(" "))).start();
        }
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }

    /** Has the executors' logs, and the event log. */
    Path home() {
        return home;
    }

    /** Starts a session in this JVM, and waits for so many executors of one core each. */
    SparkSession session(int executors, Map<String, String> options) throws IOException {
        SparkSession.Builder builder = SparkSession.builder().master(url).appName("dlt4j");
        settings(executors).forEach(builder::config);
        options.forEach(builder::config);
        return builder.config("spark.executor.extraClassPath", joined(applicationPath))
                .config("spark.scheduler.minRegisteredResourcesRatio", "1")
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
                .getOrCreate();
    }

    /** Starts what the script spark-submit does, for one executor. Its output goes to the file. */
    Process submit(Class<?> main, Path output, String... arguments) throws IOException {
        List<String> jars = new ArrayList<>();
        for (Path entry : applicationPath) {
            if (Files.exists(entry)) {
                jars.add(Files.isDirectory(entry) ? jar(entry, jars.size()) : entry.toString());
            }
        }
        List<String> line = new ArrayList<>(List.of("--master", url, "--class", main.getName()));
        settings(1).forEach((key, value) -> line.addAll(List.of("--conf", key + "=" + value)));
        // The test classes, which are first on the class path, are the application.
        line.addAll(List.of("--jars", String.join(",", jars.subList(1, jars.size())), jars.get(0)));
        line.addAll(List.of(arguments));
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.addAll(List.of("-cp", sparkJars()));
        return java(options, "org.apache.spark.deploy.SparkSubmit", line.toArray(String[]::new))
                .redirectOutput(output.toFile())
                .start();
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        process.destroyForcibly();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
        FileUtils.deleteQuietly(home.toFile());
    }

    private Map<String, String> settings(int executors) throws IOException {
        return Map.ofEntries(
                Map.entry("spark.driver.host", HOST),
                Map.entry("spark.driver.bindAddress", HOST),
                Map.entry("spark.ui.enabled", "false"),
                Map.entry("spark.cores.max", String.valueOf(executors)),
                Map.entry("spark.executor.cores", "1"),
                Map.entry("spark.executor.memory", "512m"),
                Map.entry("spark.executor.extraJavaOptions", QUICK_START),
                Map.entry("spark.sql.shuffle.partitions", "2"),
                Map.entry("spark.sql.warehouse.dir", home.resolve("warehouse").toString()),
                Map.entry("spark.eventLog.enabled", "true"),
                Map.entry("spark.eventLog.compress", "false"),
                Map.entry(
                        "spark.eventLog.dir",
                        Files.createDirectories(home.resolve("events")).toString()));
    }

    private ProcessBuilder java(List<String> options, String main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-Xmx512m"));
        command.addAll(List.of(QUICK_START.split(" ")));
        command.addAll(options);
        command.add(main);
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_LOCAL_IP",
                        HOST,
                        "SPARK_LOCAL_DIRS",
                        home.resolve("local").toString(),
                        "AWS_EC2_METADATA_DISABLED",
                        "true"));
        return builder;
    }

    private String sparkJars() {
        return home.resolve("jars") + File.separator + "*";
    }

    private String jar(Path classes, int number) {
        String jar = home.resolve("application-" + number + ".jar").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "--create", "--no-compress", "--file", jar, "-C", classes.toString(), ".");
        return jar;
    }

    private static String joined(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static void awaitPort(int port, BooleanSupplier mayOpen) throws IOException {
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                if (!mayOpen.getAsBoolean()) {
                    throw notYet;
                }
                LockSupport.parkNanos(100_000_000);
            }
        }
    }
}
