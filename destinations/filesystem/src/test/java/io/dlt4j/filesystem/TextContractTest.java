package io.dlt4j.filesystem;

import static io.dlt4j.filesystem.FilesUnderTest.contract;
import static io.dlt4j.filesystem.FilesUnderTest.onDisk;

import io.dlt4j.testkit.TypeTests;
import org.junit.jupiter.api.Nested;

/** The topics in which the format matters. */
class TextContractTest {
    @Nested
    class JsonLinesTypes extends TypeTests {
        JsonLinesTypes() {
            super(contract(folder -> onDisk(folder, FileFormat.JSONL)));
        }
    }

    @Nested
    class CsvTypes extends TypeTests {
        CsvTypes() {
            super(contract(folder -> onDisk(folder, FileFormat.CSV)));
        }
    }
}
