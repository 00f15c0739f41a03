INSERT INTO {{out_schema}}.readings VALUES
    (1, DATE '2025-03-01', 'äöüßéç', 10),
    (1, DATE '2025-03-02', 'äöüßéç', 20),
    (2, DATE '2025-03-01', 'äöüßéç', 2),
    (2, DATE '2025-03-02', 'none; of them', 40)
GO
CREATE INDEX readings_by_day ON {{out_schema}}.readings (day)
GO
CREATE INDEX readings_by_word ON {{out_schema}}.readings (word)
GO
