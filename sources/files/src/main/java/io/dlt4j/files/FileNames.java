package io.dlt4j.files;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** What the name of a file says about it. */
final class FileNames {
    private static final Pattern GZIP = Pattern.compile("(?i)\\.gz$");

    private FileNames() {}

    /** {@code jsonl} for {@code orders.JSONL.gz}. */
    static String extension(String path) {
        return FilenameUtils.getExtension(GZIP.matcher(path).replaceFirst("")).toLowerCase(Locale.ROOT);
    }

    /** {@code orders} for {@code exports/orders.jsonl.gz}. */
    static String stem(String path) {
        return FilenameUtils.getBaseName(GZIP.matcher(path).replaceFirst(""));
    }
}
