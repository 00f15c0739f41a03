-- DuckDB alone, told the schema by hand, writing the three tables of orders-by-hand.sql as Parquet files with Snappy.
SET preserve_insertion_order = false;
CREATE TEMP TABLE raw AS
SELECT left(hex(hash(id)), 14) AS row_id, * FROM read_json('orders.jsonl', format = 'newline_delimited');
COPY (SELECT id, ref::VARCHAR AS ref, status, note, createdAt::TIMESTAMPTZ AS created_at, updatedAt::TIMESTAMPTZ AS updated_at,
             amount, active, coupon, "user".id AS user__id, "user".name AS user__name, "user".email AS user__email,
             "user".address.city AS user__address__city, "user".address.zip AS user__address__zip,
             '1704067200.000000' AS _dlt_load_id, row_id AS _dlt_id
      FROM raw) TO 'orders.parquet';
COPY (SELECT item.*, row_id AS _dlt_parent_id, idx AS _dlt_list_idx, left(hex(hash(row_id, idx, 1)), 14) AS _dlt_id
      FROM (SELECT row_id, unnest(items) AS item, generate_subscripts(items, 1) - 1 AS idx FROM raw)) TO 'orders__items.parquet';
COPY (SELECT tag AS value, row_id AS _dlt_parent_id, idx AS _dlt_list_idx, left(hex(hash(row_id, idx, 2)), 14) AS _dlt_id
      FROM (SELECT row_id, unnest(tags) AS tag, generate_subscripts(tags, 1) - 1 AS idx FROM raw)) TO 'orders__tags.parquet';
