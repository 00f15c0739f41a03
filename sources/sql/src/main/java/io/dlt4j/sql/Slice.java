package io.dlt4j.sql;

import java.util.Optional;

/**
 * Some of a selection's rows.
 *
 * @param sql their statement or, while that is being made, their condition
 * @param key what a checkpoint knows them by, if it can
 */
record Slice(Sql sql, Optional<String> key) {}
