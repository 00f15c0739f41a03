CREATE TABLE {{out_schema}}.words (word text, meaning text);
INSERT INTO {{out_schema}}.words VALUES ('äöüßéç', 'accented'), ('aousec', 'plain');
