package io.dlt4j.files;

import io.dlt4j.config.Secret;
import io.dlt4j.internal.Digests;
import io.dlt4j.storage.HttpFile;
import java.util.List;
import java.util.Map;

/** The URL of one file. It may hold a password or a signature. */
record WebAddress(Secret url) implements Location {
    private static final int DIGEST_BYTES = 9;

    @Override
    public List<WebFile> files(Scratch scratch) {
        HttpFile file = HttpFile.at(url.reveal(), scratch.access().headers());
        int query = url.reveal().indexOf('?');
        return List.of(new WebFile(
                this,
                file,
                file + (query < 0 ? "" : " " + Digests.sha256(url.reveal().substring(query), DIGEST_BYTES))));
    }

    @Override
    public String name() {
        return FileNames.stem(HttpFile.at(url.reveal(), Map.of()).name());
    }
}
