package io.dlt4j.filesystem;

import io.dlt4j.DltException;
import io.dlt4j.destination.Load;
import io.dlt4j.destination.StoredLoad;
import io.dlt4j.destination.TableFamily;
import io.dlt4j.destination.TableLoad;
import io.dlt4j.destination.Write;
import io.dlt4j.filesystem.Manifest.DataFile;
import io.dlt4j.schema.Layout;
import io.dlt4j.storage.RemoteRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.IORunnable;

/** The tables as a load leaves them, with the new files staged. Nothing that others see is changed. */
final class Revision {
    private final Folder folder;
    private final RowEngine engine;
    private final Encoding encoding;
    private final StoredLoad receipt;
    private final Map<String, Manifest.Table> tables;
    private final NewFiles staged = new NewFiles();

    Revision(Folder folder, RowEngine engine, Encoding encoding, Map<String, Manifest.Table> before, Load load) {
        this.folder = folder;
        this.engine = engine;
        this.encoding = encoding;
        this.receipt = load.receipt();
        this.tables = new TreeMap<>(before);
        load.drops().forEach(tables::remove);
        for (TableFamily family : load.families()) {
            attempt("write the table " + family.root().name(), () -> write(family));
        }
        attempt("write the bookkeeping", () -> writeBookkeeping(load));
    }

    Map<String, Manifest.Table> tables() {
        return tables;
    }

    NewFiles staged() {
        return staged;
    }

    private void write(TableFamily family) throws IOException {
        for (TableLoad table : family.tables()) {
            if (family.write() instanceof Write.Replace || table.stored().isEmpty()) {
                tables.remove(table.name());
            }
            requireEncoding(table.name());
        }
        Ledger ledger = Ledger.of(family, this::files, receipt, folder, engine);
        for (TableLoad table : family.tables()) {
            write(table, ledger);
        }
        engine.clear();
        folder.keepOnly(Set.of());
    }

    /** Widening rewrites every file, since readers of a glob take the types of the first and would round the rest. */
    private void write(TableLoad table, Ledger ledger) throws IOException {
        Predicate<DataFile> changed = table.widenedColumns().isEmpty() ? ledger.changed(table)::contains : file -> true;
        List<DataFile> stored = files(table.name());
        List<DataFile> files = new ArrayList<>();
        try (TableWriter writer =
                writer(table, encoding, () -> FileNames.data(table.name(), receipt.loadId(), encoding))) {
            for (DataFile file : stored) {
                if (changed.test(file)) {
                    ledger.copyKept(table, file, writer::write);
                } else {
                    files.add(file);
                }
            }
            List<DataFile> remote = writtenElsewhere(table, ledger);
            if (remote.isEmpty()) {
                ledger.copyNew(table, writer::write);
            }
            // A glob needs a file to match, and one that has every column, even where there are no rows for it.
            // Of the stored files, only the last is sure to have them all.
            boolean lastStays = !stored.isEmpty() && !changed.test(stored.get(stored.size() - 1));
            List<DataFile> written = new ArrayList<>(writer.finish(
                    remote.isEmpty() && (!lastStays || !table.addedColumns().isEmpty())));
            written.addAll(remote);
            if (written.stream().anyMatch(file -> file.rows() > 0)
                    || !table.addedColumns().isEmpty()) {
                files.removeIf(file -> file.rows() == 0);
            }
            files.addAll(written);
        }
        tables.put(table.name(), Manifest.Table.of(table.table(), files));
    }

    /** The files that the machines which have the new rows make of them. None if those must pass through this one. */
    private List<DataFile> writtenElsewhere(TableLoad table, Ledger ledger) throws IOException {
        List<DataFile> files = new ArrayList<>();
        if (table.batches() instanceof RemoteRows rows
                && encoding.format() == FileFormat.PARQUET
                && ledger.keptNew(table) == table.rows()) {
            for (RemoteRows.File file : rows.writeParquet()) {
                String key = FileNames.data(table.name(), receipt.loadId(), encoding);
                staged.add(key, file);
                files.add(new DataFile(key, file.rows(), 0));
            }
        }
        return files;
    }

    /** A receipt's file would tell other programs that the load is complete, so it waits for the commit. */
    private void writeBookkeeping(Load load) throws IOException {
        Map<String, String> keys = new HashMap<>();
        load.schema().ifPresent(row -> keys.put(Layout.VERSIONS.name(), FileNames.schema(row)));
        load.state().ifPresent(row -> keys.put(Layout.STATES.name(), FileNames.state(row)));
        for (TableLoad table : load.bookkeeping(tables.keySet())) {
            List<DataFile> files = new ArrayList<>(files(table.name()));
            String key = keys.get(table.name());
            if (key != null) {
                try (TableWriter writer = writer(table, Encoding.BOOKKEEPING, () -> key)) {
                    engine.copy(table.batches(), writer::write);
                    files.addAll(writer.finish(false));
                }
            }
            tables.put(table.name(), Manifest.Table.of(table.table(), files));
        }
    }

    private TableWriter writer(TableLoad table, Encoding chosen, Supplier<String> keys) {
        return new TableWriter(table.table().columns(), chosen, () -> {
            Map.Entry<String, Path> file = Map.entry(keys.get(), folder.stage());
            staged.add(file.getKey(), file.getValue());
            return file;
        });
    }

    private List<DataFile> files(String table) {
        return Optional.ofNullable(tables.get(table)).map(Manifest.Table::files).orElse(List.of());
    }

    /** No one glob would find all the rows of a table with files of two kinds. */
    private void requireEncoding(String table) {
        for (DataFile file : files(table)) {
            if (!file.key().endsWith(encoding.suffix())) {
                throw new DltException(
                        DltException.Kind.INVALID_CONFIGURATION,
                        "The table " + table + " is stored in "
                                + Encoding.of(file.key()).orElseThrow().suffix() + " files, and this run writes "
                                + encoding.suffix() + ".",
                        "Ask for the table's format, or replace the table.");
            }
        }
    }

    private void attempt(String action, IORunnable work) {
        FileBookkeeping.attempt(folder, action, () -> {
            work.run();
            return true;
        });
    }
}
