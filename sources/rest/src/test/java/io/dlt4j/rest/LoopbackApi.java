package io.dlt4j.rest;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.function.Failable;

/** A server on loopback that answers as a test says, and remembers what it was asked. */
final class LoopbackApi implements AutoCloseable {
    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final List<Asked> asked = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    @FunctionalInterface
    interface Handler {
        Answer answer(Asked request) throws Exception;
    }

    record Asked(String method, HttpUrl url, com.sun.net.httpserver.Headers headers, String body) {
        String param(String name) {
            return url.queryParameter(name);
        }

        int number(String name, int otherwise) {
            return param(name) == null ? otherwise : Integer.parseInt(param(name));
        }

        String header(String name) {
            return headers.getFirst(name);
        }

        String target() {
            return url.encodedPath() + (url.query() == null ? "" : "?" + url.encodedQuery());
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    record Answer(int status, byte[] body, Map<String, String> headers) {
        /** A backtick is a quote. */
        static Answer json(String template, Object... values) {
            return status(200, String.format(Locale.ROOT, template, values));
        }

        static Answer status(int status, String body) {
            return new Answer(
                    status,
                    body.replace('`', '"').getBytes(StandardCharsets.UTF_8),
                    Map.of("Content-Type", "application/json"));
        }

        Answer header(String name, Object value) {
            Map<String, String> more = new HashMap<>(headers);
            more.put(name, value.toString());
            return new Answer(status, body, more);
        }
    }

    LoopbackApi() {
        this(Failable.call(HttpServer::create));
    }

    private LoopbackApi(HttpServer server) {
        this.server = server;
        Failable.run(() -> server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100));
        server.setExecutor(threads);
        server.start();
    }

    static LoopbackApi secure(SSLContext context) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        return new LoopbackApi(server);
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** Answers the paths that start so. */
    void on(String path, Handler handler) {
        server.createContext(path, exchange -> {
            try (exchange) {
                send(exchange, handler.answer(note(exchange)));
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
    }

    /** Gives these answers in turn, and then the last for ever. */
    void on(String path, Answer... answers) {
        AtomicInteger given = new AtomicInteger();
        on(path, request -> answers[Math.min(given.getAndIncrement(), answers.length - 1)]);
    }

    List<String> targets() {
        return asked.stream().map(Asked::target).toList();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private Asked note(HttpExchange exchange) throws IOException {
        Asked request = new Asked(
                exchange.getRequestMethod(),
                HttpUrl.get(url() + exchange.getRequestURI()),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
        asked.add(request);
        return request;
    }

    /** An answer may claim another length than it has, as when a connection breaks. */
    private static void send(HttpExchange exchange, Answer answer) throws IOException {
        answer.headers().forEach(exchange.getResponseHeaders()::set);
        long length = Long.parseLong(answer.headers().getOrDefault("Content-Length", "" + answer.body().length));
        exchange.sendResponseHeaders(answer.status(), length == 0 ? -1 : length);
        exchange.getResponseBody().write(answer.body());
    }
}
