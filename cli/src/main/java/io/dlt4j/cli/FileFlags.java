package io.dlt4j.cli;

import io.dlt4j.cli.pipelinefile.FileOption;
import io.dlt4j.cli.pipelinefile.FileSettings;
import io.dlt4j.config.Configuration;
import io.dlt4j.files.FileSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A flag for each {@link FileOption}. */
final class FileFlags {
    private final Map<FileOption, OptionSpec> flags = new EnumMap<>(FileOption.class);

    @Spec
    void declareIn(CommandSpec command) {
        for (FileOption option : FileOption.values()) {
            OptionSpec flag = OptionSpec.builder(option.flag())
                    .type(option.isSwitch() ? boolean.class : String.class)
                    .paramLabel(option.label())
                    .description(option.description())
                    .build();
            command.addOption(flag);
            flags.put(option, flag);
        }
    }

    /** The flags that were given, with their values. */
    Map<FileOption, String> given() {
        Map<FileOption, String> given = new EnumMap<>(FileOption.class);
        flags.forEach((option, flag) -> {
            Object value = flag.getValue();
            if (value != null && !value.equals(false)) {
                given.put(option, value.toString());
            }
        });
        return given;
    }

    /** Whether one was given that makes a URL a file's. An API takes only the path of its records. */
    boolean ruleOutApi() {
        return given().keySet().stream().anyMatch(option -> option != FileOption.RECORDS_PATH);
    }

    /** For a source that is a database. */
    void refuseAny() {
        given().keySet().stream().findFirst().ifPresent(option -> {
            throw new IllegalArgumentException(
                    option.flag() + " is for files, and this source is a database. Leave it out.");
        });
    }

    FileSet applyTo(FileSet files, Configuration configuration) {
        FileSettings settings = new FileSettings(files, configuration);
        given().forEach((option, value) -> {
            try {
                settings.set(option, option.isList() ? List.of(value.split(",", -1)) : List.of(value));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(option.flag() + ": " + e.getMessage(), e);
            }
        });
        return settings.files();
    }
}
