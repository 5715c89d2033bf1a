-- A made-up shop, with three sales on each of four days a month in the first half of 2024. North has a poor March.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT);
INSERT INTO customers VALUES
  (1, 'Corner Café', 'cafe@private.example'),
  (2, 'Harbour Books', 'books@private.example'),
  (3, 'Hilltop Farm', NULL);

CREATE TABLE sales (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER REFERENCES customers,
  day TEXT,
  region TEXT,
  status TEXT,
  units INTEGER,
  revenue REAL
);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 71)
INSERT INTO sales
SELECT i + 1, i / 2 % 3 + 1, printf('2024-%02d-%02d', i / 12 + 1, i % 12 / 3 * 9 + 1),
  CASE i % 3 WHEN 0 THEN 'North' WHEN 1 THEN 'South' ELSE 'West' END,
  iif(i % 11 = 5, 'cancelled', 'paid'), i * 7 % 23 + 1, iif(i % 3 = 0 AND i / 12 = 2, 10.25, 100.5 + i * 37 % 83)
FROM n;

-- The history keeps 10,000 rows of a result, which is fewer than this table has.
CREATE TABLE tickets (number INTEGER PRIMARY KEY);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10050)
INSERT INTO tickets SELECT i FROM n;
