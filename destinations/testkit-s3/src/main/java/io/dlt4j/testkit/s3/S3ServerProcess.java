package io.dlt4j.testkit.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/**
 * The server's side. It prints its endpoint, makes a bucket for each line of its input, and ends when that input does,
 * which is also the case when the tests are killed.
 */
final class S3ServerProcess {
    private S3ServerProcess() {}

    public static void main(String[] arguments) throws Exception {
        BlobStore store = new TransientNio2BlobStore();
        S3Proxy server = S3Proxy.builder()
                .blobStore(store)
                .endpoint(URI.create("http://127.0.0.1:0"))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, S3Server.ACCESS_KEY, S3Server.SECRET_KEY)
                .build();
        try {
            server.start();
            System.out.println("http://127.0.0.1:" + server.getPort());
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String bucket = requests.readLine(); bucket != null; bucket = requests.readLine()) {
                store.createContainer(bucket);
                System.out.println(bucket);
            }
        } finally {
            server.stop();
        }
    }
}
