package io.dlt4j.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

/** Loads in a JVM of its own, whose heap is 256 MB. */
class SmallHeapTest extends Loading {
    /** That JVM's side: loads a glob in a folder. */
    public static void main(String[] arguments) {
        SmallHeapTest test = new SmallHeapTest();
        test.folder = Path.of(arguments[0]);
        test.load(test.files(arguments[1]));
    }

    private void loadInSmallHeap(String glob) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        folder.toString(),
                        glob)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @Test
    void aLargeWorkbookIsStreamedAndBlankCellsShiftNothing() throws Exception {
        try (OutputStream file = Files.newOutputStream(folder.resolve("a.xlsx"));
                Workbook workbook = new Workbook(file, "test", "1.0")) {
            Worksheet sheet = workbook.newWorksheet("Sheet1");
            sheet.value(0, 0, "odd");
            sheet.value(0, 1, "name");
            sheet.value(0, 2, "id");
            for (int row = 1; row <= 500_000; row++) {
                if (row % 2 == 1) {
                    sheet.value(row, 0, row);
                }
                sheet.value(row, 1, "name " + row);
                sheet.value(row, 2, row);
            }
        }

        loadInSmallHeap("a.xlsx");

        assertThat(
                        query(
                                "SELECT count(*), count(odd), count(*) FILTER (odd = id), count(*) FILTER (name = 'name ' || id) FROM raw.t"))
                .containsExactly("500000|250000|250000|500000");
    }

    @Test
    void fiftyThousandFilesAreOneTable() throws Exception {
        for (int file = 0; file < 50_000; file++) {
            write("in/" + file + ".csv", "id,zip~" + file + "," + (file == 49_999 ? "01067" : "10115"));
        }

        loadInSmallHeap("in/*.csv");

        assertThat(query("SELECT count(DISTINCT id), min(zip), max(zip) FROM raw.t"))
                .containsExactly("50000|01067|10115");
    }
}
