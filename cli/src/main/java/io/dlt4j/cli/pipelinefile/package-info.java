/**
 * Reads a pipeline file. {@code Value} and {@code Section} are its YAML, kept as text with line numbers; {@link
 * io.dlt4j.cli.pipelinefile.PipelineFile}, {@code ResourceSection} and {@code ColumnSection} give the keys their meaning.
 */
@NullMarked
package io.dlt4j.cli.pipelinefile;

import org.jspecify.annotations.NullMarked;
