CREATE TABLE GL(Invoice TEXT,Department TEXT,Amount REAL);
INSERT INTO GL VALUES('A1','Sales',700),
  ('A2','Sales',548),
  ('A3','Marketing',300),
  ('A4','Marketing',150),
  ('A5','Mktg',260),
  ('A6','Support',310),
  ('A6','Support',310);
CREATE TABLE Budget(Department TEXT,"FY Total" REAL);
INSERT INTO Budget VALUES('Sales',1000),
  ('Marketing',500),
  ('Support',900);
