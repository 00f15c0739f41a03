/**
 * SQL stages: schemas that scripts and expressions build, and that are replaced whole, on DuckDB and PostgreSQL. Start
 * from {@link io.dlt4j.transforms.stage.Stage}.
 */
@NullMarked
package io.dlt4j.transforms.stage;

import org.jspecify.annotations.NullMarked;
