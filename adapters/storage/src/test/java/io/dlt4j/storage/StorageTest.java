package io.dlt4j.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dlt4j.DltException;
import io.dlt4j.config.Secret;
import io.dlt4j.testkit.s3.S3Server;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a folder on disk and one in S3 both do. */
class StorageTest {
    private static final S3Settings SERVER = S3Settings.DEFAULT
            .withEndpoint(S3Server.endpoint())
            .withRegion("us-east-1")
            .withAccessKey(S3Server.ACCESS_KEY, Secret.of(S3Server.SECRET_KEY));

    @TempDir
    static Path folder;

    static List<Storage> storages() throws IOException {
        return List.of(
                Storage.onDisk(Files.createTempDirectory(folder, "").resolve("not yet")),
                Storage.onS3("s3://" + S3Server.newBucket() + "/some folder", SERVER));
    }

    @ParameterizedTest
    @MethodSource("storages")
    void listsWhatWasPutAndNotDeleted(Storage storage) throws IOException {
        assertThat(storage.list("")).isEmpty();
        for (String key : List.of("b/e +%.txt", "b/c/d", "bc", "a", "gone")) {
            storage.put(key, bytes("12345"));
        }
        storage.put("a", Files.writeString(folder.resolve("local"), "123"));
        storage.delete(List.of("gone", "never"));

        assertThat(storage.list(""))
                .map(file -> file.key() + " " + file.size())
                .containsExactly("a 3", "b/c/d 5", "b/e +%.txt 5", "bc 5");
        assertThat(storage.list("b/c")).map(StoredFile::key).containsExactly("b/c/d");
        assertThat(storage.folders()).containsExactly("b");
        assertThat(storage.find("a")).map(StoredFile::size).contains(3L);
        assertThat(storage.find("gone")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("storages")
    void takesAFileFromEitherKind(Storage storage) throws IOException {
        for (Storage other : storages()) {
            try (other) {
                other.put("a/b +c", bytes(other.locate("a")));

                storage.take("d/e", other, "a/b +c");

                assertThat(storage.open("d/e")).hasContent(other.locate("a"));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("storages")
    void readsAWholeFileOrARange(Storage storage) throws IOException {
        storage.put("a", bytes("0123456789"));

        assertThat(storage.open("a")).hasContent("0123456789");
        assertThat(storage.open("a", 2, 3)).hasContent("234");
        assertThat(storage.open("a", 8, 100)).hasContent("89");
        assertThat(storage.read("b")).isEmpty();
        assertThatThrownBy(() -> storage.open("b"))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContaining(storage.locate("b"));
    }

    @ParameterizedTest
    @MethodSource("storages")
    void ofWritersThatCreateOneFileOneWins(Storage storage) throws IOException {
        assertThat(winners(storage, Optional.empty())).containsExactly(text(storage));
        assertThat(storage.list("")).map(StoredFile::key).containsExactly("log/head");
    }

    @Test
    void ofWritersThatExpectOneVersionOnDiskOneWins(@TempDir Path empty) throws IOException {
        Storage storage = Storage.onDisk(empty);
        storage.put("log/head", bytes("first"));

        assertThat(winners(storage, storage.read("log/head").map(Storage.Contents::version)))
                .containsExactly(text(storage));
    }

    @ParameterizedTest
    @MethodSource("storages")
    void aStaleVersionIsRefused(Storage storage) throws IOException {
        storage.put("log/head", bytes("first"));
        Optional<String> first = storage.read("log/head").map(Storage.Contents::version);

        assertThat(storage.putIf("log/head", bytes("second"), first)).isTrue();
        assertThat(storage.putIf("log/head", bytes("third"), first)).isFalse();
        assertThat(storage.putIf("log/absent", bytes("third"), first)).isFalse();
        assertThat(text(storage)).isEqualTo("second");
    }

    @ParameterizedTest
    @MethodSource("storages")
    void noKeyLeavesTheFolder(Storage storage) {
        for (String key : List.of("../a", "a/../../b", folder.resolve("outside").toString())) {
            assertThatThrownBy(() -> storage.put(key, bytes(""))).hasMessageContaining("leads out");
        }
    }

    @Test
    void aWrongKeyOrBucketIsNamedWithoutTheSecret() {
        try (Storage wrongKey = Storage.onS3(
                        "s3://" + S3Server.newBucket(), SERVER.withAccessKey("test", Secret.of("CANARY456")));
                Storage wrongBucket = Storage.onS3("s3://absent/x", SERVER)) {
            assertThatThrownBy(() -> wrongKey.list(""))
                    .isInstanceOf(AccessDeniedException.class)
                    .hasMessageContaining("credentials are wrong")
                    .hasMessageNotContaining("CANARY");
            assertThatThrownBy(() -> wrongBucket.read("a")).hasMessage("s3://absent/x/a: there is no bucket absent");
        }
        assertThat(SERVER.toString()).doesNotContain(S3Server.SECRET_KEY);
        assertThatThrownBy(() -> Storage.onS3("s3://me:CANARY123@bucket", SERVER))
                .isInstanceOf(DltException.class)
                .hasMessageNotContaining("CANARY");
    }

    private static List<String> winners(Storage storage, Optional<String> version) {
        return Stream.of("a", "b", "c", "d", "e", "f")
                .map(text -> CompletableFuture.supplyAsync(
                        () -> Uncheck.get(() -> storage.putIf("log/head", bytes(text), version) ? text : ""),
                        writer -> new Thread(writer).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    private static String text(Storage storage) throws IOException {
        return new String(storage.read("log/head").orElseThrow().bytes(), UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
