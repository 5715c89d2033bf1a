CREATE TABLE accounts(id INTEGER PRIMARY KEY,name TEXT,country TEXT,plan TEXT,is_test INTEGER);
INSERT INTO accounts VALUES(1,'Acme','US','pro',0),
  (2,'Bolt','us',NULL,0),
  (3,'QA','US','free',1),
  (4,'Dune','GB','pro',0);
CREATE TABLE orders(id INTEGER PRIMARY KEY,account_id INTEGER REFERENCES accounts(id),amount_cents INTEGER,currency TEXT,status TEXT,created_at TEXT,shipped_at TEXT);
INSERT INTO orders VALUES(1,1,12000,'USD','shipped','2026-10-30T09:00:00Z','2026-11-02T09:00:00Z'),
  (2,2,34000,'USD','shipped','2026-11-05T08:00:00Z','2026-11-06T08:00:00Z'),
  (3,3,900000,'USD','shipped','2026-11-05T20:00:00Z','2026-11-07T20:00:00Z'),
  (4,4,5000,'GBP','shipped','2026-11-09T10:00:00Z','2026-11-10T10:00:00Z'),
  (5,1,7000,'USD','cancelled','2026-10-02T10:00:00Z',NULL);
CREATE TABLE refunds(id INTEGER PRIMARY KEY,order_id INTEGER REFERENCES orders(id),amount_cents INTEGER);
INSERT INTO refunds VALUES(1,2,1000),
  (2,4,2500);
CREATE TABLE fx_rates(currency TEXT,month TEXT,usd_rate REAL,PRIMARY KEY(currency,month));
INSERT INTO fx_rates VALUES('USD','2026-10',1),
  ('USD','2026-11',1),
  ('GBP','2026-10',1.27);
CREATE TABLE order_status_history(id INTEGER PRIMARY KEY,order_id INTEGER REFERENCES orders(id),status TEXT);
INSERT INTO order_status_history VALUES(1,1,'shipped'),
  (2,1,'on_hold'),
  (3,1,'shipped'),
  (4,2,'shipped'),
  (5,3,'shipped'),
  (6,4,'shipped');
CREATE TABLE mrr_snapshots(account_id INTEGER REFERENCES accounts(id),month TEXT,mrr REAL,PRIMARY KEY(account_id,month));
INSERT INTO mrr_snapshots VALUES(1,'2026-10',99),
  (1,'2026-11',99),
  (2,'2026-10',29),
  (2,'2026-11',29);
