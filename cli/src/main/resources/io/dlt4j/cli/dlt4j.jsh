// The start-up script of "dlt4j jshell".
import java.time.*;
import io.dlt4j.*;
import io.dlt4j.config.*;
import io.dlt4j.dataset.*;
import io.dlt4j.destination.Destination;
import io.dlt4j.duckdb.DuckDb;
import io.dlt4j.expression.*;
import io.dlt4j.files.*;
import io.dlt4j.rest.*;
import io.dlt4j.schema.*;
import io.dlt4j.sql.*;
import io.dlt4j.transforms.*;

// JShell cuts a long value that it echoes, and starts a table on the line of its name.
void println(Object value) { System.out.println(value); }
