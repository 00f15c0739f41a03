package io.dlt4j.internal.cluster;

import java.io.Serializable;

/** A class that travels with an {@link Errand}, whose fields need only be able to do the same. It is never stored. */
public interface Shipped extends Serializable {}
