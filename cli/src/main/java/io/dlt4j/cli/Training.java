package io.dlt4j.cli;

import java.io.File;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The run from which the start script makes its class archive: a command, after the classes that other common loads
 * need, which would otherwise be read and verified at each start.
 */
final class Training {
    private static final Pattern COMMON =
            Pattern.compile("(dlt4j-(core|files|sql|jdbc|embedded|duckdb|postgres)|postgresql|fastcsv)-\\d.*\\.jar");
    private static final String SUFFIX = ".class";

    private Training() {}

    public static void main(String[] arguments) throws IOException {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (COMMON.matcher(new File(entry).getName()).matches()) {
                try (ZipFile jar = new ZipFile(entry)) {
                    jar.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(SUFFIX))
                            .forEach(Training::load);
                }
            }
        }
        Main.main(arguments);
    }

    private static void load(String file) {
        String name = file.substring(0, file.length() - SUFFIX.length()).replace('/', '.');
        try {
            Class.forName(name, false, Training.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
            // No load can need it either.
        }
    }
}
