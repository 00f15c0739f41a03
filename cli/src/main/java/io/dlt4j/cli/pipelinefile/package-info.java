/**
 * Reads a pipeline file. Its YAML is kept as text with line numbers, and {@link io.dlt4j.cli.pipelinefile.PipelineFile}
 * and a class for each section give the keys their meaning.
 */
@NullMarked
package io.dlt4j.cli.pipelinefile;

import org.jspecify.annotations.NullMarked;
