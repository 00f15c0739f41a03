package io.dlt4j.storage;

import io.dlt4j.destination.TableLoad;
import java.util.List;

/** A table's rows that are on other machines, which can write them as files so that this one need not read them. */
public interface RemoteRows extends TableLoad.Batches {
    /** A file for a destination to {@linkplain Storage#take take}. The storage stays open until the load has ended. */
    record File(Storage storage, String key, long rows) {}

    /** Has all rows written anew as Parquet files with the table's columns, and gives those in source order. */
    List<File> writeParquet();
}
