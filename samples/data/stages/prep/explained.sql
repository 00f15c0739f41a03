CREATE TABLE {{out_schema}}.explained AS
SELECT station, day, word, meaning, amount
FROM {{in_schema}}.readings JOIN {{helper_schema}}.words USING (word)
WHERE amount >= {{least}};
