CREATE TABLE {{out_schema}}.readings (
    station integer,
    day date,
    word text,
    amount integer,
    PRIMARY KEY (station, day)
)
GO
