package io.dlt4j.rest;

import io.dlt4j.DltException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The connections and bodies of one reading. It sends a request once, as it is. Safe to share between threads. */
final class Transport implements AutoCloseable {
    private final Duration timeout;
    private final ConnectionPool connections;
    private final Dispatcher calls = new Dispatcher();
    private final Map<Boolean, OkHttpClient> clients = new ConcurrentHashMap<>();
    private final Set<Body> bodies = ConcurrentHashMap.newKeySet();
    private volatile boolean answered;

    Transport(Duration timeout, int concurrency) {
        this.timeout = timeout;
        this.connections = new ConnectionPool(concurrency, 1, TimeUnit.MINUTES);
    }

    /** Sends {@code http}, which is {@code request} as it goes over the wire. */
    Reply send(Request http, PageRequest request, Place place) {
        Body body = new Body(bodies);
        try (Response response = clients.computeIfAbsent(http.isHttps(), this::client)
                .newCall(http)
                .execute()) {
            answered = true;
            body.fill(response.body());
            return new Reply(request, response.code(), response.headers(), body, place);
        } catch (IOException e) {
            body.close();
            throw explain(e, place);
        } catch (Exception e) {
            body.close();
            // OkHttp lets the checked exception of an unreadable trust store through.
            throw e instanceof GeneralSecurityException ? untrusted(e, place) : ExceptionUtils.asRuntimeException(e);
        }
    }

    /** Breaks off the requests that are under way, which an interrupt alone does not. */
    void cancel() {
        calls.cancelAll();
    }

    @Override
    public void close() {
        connections.evictAll();
        bodies.forEach(Body::close);
    }

    /** Plain HTTP has a client of its own, which spares it the quarter of a second that TLS takes to set up. */
    private OkHttpClient client(boolean secure) {
        return new OkHttpClient.Builder()
                .connectionSpecs(List.of(secure ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
                .connectionPool(connections)
                .dispatcher(calls)
                .followRedirects(false)
                .fastFallback(false)
                .connectTimeout(timeout)
                .readTimeout(timeout)
                .writeTimeout(timeout)
                .build();
    }

    private DltException explain(IOException failure, Place place) {
        String said = place.quote(failure.toString());
        if (failure instanceof SocketTimeoutException) {
            return place.passingFailure(
                    "the server was silent for " + timeout.toMillis() + " ms.",
                    "Run again, ask for smaller pages, or raise the timeout.");
        } else if (failure instanceof UnknownHostException && !answered) {
            return place.failure("the host is unknown.", "Check the URL and the network.");
        } else if (failure instanceof SSLPeerUnverifiedException) {
            return place.failure("the server's certificate is for another host (" + said + ").", "Check the URL.");
        } else if (ExceptionUtils.indexOfType(failure, GeneralSecurityException.class) >= 0
                && (!answered || failure.getCause() instanceof CertificateException)) {
            return untrusted(failure, place);
        }
        return place.passingFailure(
                "the connection failed (" + said + ").", "See that the server is up, and run again.");
    }

    private static DltException untrusted(Exception failure, Place place) {
        return place.failure(
                "the server's certificate is not trusted (" + place.quote(ExceptionUtils.getRootCauseMessage(failure))
                        + ").",
                "Check the URL, or name a trust store with -Djavax.net.ssl.trustStore and -Djavax.net.ssl.trustStorePassword.");
    }
}
