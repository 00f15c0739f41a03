package io.dlt4j.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.DltException;
import io.dlt4j.config.Configuration;
import io.dlt4j.destination.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesystemProviderTest extends Lake {
    @ParameterizedTest
    @CsvSource(textBlock = """
            file:lake,              file:/base/lake
            file:./a/../100% b/,    file:/base/100% b
            file:/data?format=csv,  file:/data
            file:///my%20data/a b,  file:/my data/a b
            s3://bucket/lake/,      s3://bucket/lake
            s3://bucket,            s3://bucket
            """)
    void findsThePlaceOfAUrl(String url, String place) {
        assertThat(of(url)).hasToString(place);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            file:,                            names no folder
            file:~/lake,                      ~
            file://lake,                      third slash
            file:lake?format=parqet,          Did you mean "parquet"
            s3://bucket/a?secret=CANARY123,   only option
            s3://key:CANARY123@bucket/a,      s3://BUCKET/PATH
            filesystem,                       DESTINATION__FILESYSTEM__BUCKET_URL
            """)
    void refusesAUrlWithoutRepeatingIt(String url, String words) {
        assertThatThrownBy(() -> of(url))
                .hasFieldOrPropertyWithValue("kind", DltException.Kind.INVALID_CONFIGURATION)
                .hasMessageContaining(words)
                .hasMessageNotContaining("CANARY123");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            '',                      is not a table
            __REGION,                credentials.region is not supported
            __AWS_SECRET_ACCESS_KEY, aws_access_key_id has no value
            """)
    void refusesCredentialsThatItWouldNotUse(String name, String words) {
        Configuration configuration =
                Configuration.of(Map.of("DESTINATION__FILESYSTEM__CREDENTIALS" + name, "CANARY"), folder);

        assertThatThrownBy(() -> Destination.of("s3://bucket", folder, configuration))
                .hasMessageContaining(words)
                .hasMessageNotContaining("CANARY");
    }

    @Test
    void takesDltsSettings() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve(".dlt")).resolve("config.toml"), """
                [destination.filesystem]
                bucket_url = "lake"
                [normalize]
                loader_file_format = "jsonl"
                [normalize.data_writer]
                disable_compression = true
                """);
        into(Destination.of("filesystem", folder, Configuration.of(Map.of(), folder)))
                .build()
                .run(items("{'id':1}"));

        assertThat(keys("items")).singleElement().asString().endsWith(".jsonl");
    }

    private Destination of(String url) {
        return Destination.of(url, Path.of("/base"), Configuration.of(Map.of(), folder));
    }
}
