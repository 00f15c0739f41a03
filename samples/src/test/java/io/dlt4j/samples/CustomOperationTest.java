package io.dlt4j.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dlt4j.postgres.Postgres;
import io.dlt4j.testkit.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CustomOperationTest {
    private static final String[] HASHES = {
        "Grüße  " + DigestUtils.sha1Hex("Grüße"),
        "abc    " + DigestUtils.sha1Hex("abc"),
        "sha1('abcdefg') = 2fb5e13419fc89246865e7a324f476ec624e8740"
    };

    @Test
    void hashesAColumnAndAConstantOnDuckDb(@TempDir Path work) throws Exception {
        assertThat(SampleOutput.of(new CustomOperation(), work))
                .contains("sha1(\"words\".\"word\") AS \"sha1\"")
                .contains(HASHES);
    }

    @Test
    void givesTheSameHashesOnPostgres(@TempDir Path work) {
        PostgresServer.Database database = PostgresServer.newDatabase();
        database.execute("CREATE EXTENSION pgcrypto");
        ByteArrayOutputStream printed = new ByteArrayOutputStream();

        new CustomOperation().run(Postgres.url(database.url()), work, new PrintStream(printed, true, UTF_8));

        assertThat(printed.toString(UTF_8))
                .contains("encode(digest(\"words\".\"word\", 'sha1'), 'hex')")
                .contains(HASHES);
    }
}
