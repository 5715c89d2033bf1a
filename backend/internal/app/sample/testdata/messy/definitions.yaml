# What an analyst would confirm about the messy sample.
version: 1
tables:
  accounts:
    always: is_test = 0
    columns:
      country: {same: {US: [us, USA], Germany: [germany]}}
      channel: {labels: {1: web, 2: app, 3: partner}}
  orders:
    columns:
      amount_cents: {scale: 0.01}
      created_at: {stored_as: unix_ms}
metrics:
  revenue:
    also: [sales, turnover]
    table: orders
    value: sum(amount_cents * currencies.usd_rate) / 100.0
    where: status = 'paid'
    date: created_at
    unit: USD
  refunds:
    table: orders
    value: sum(amount_cents * currencies.usd_rate) / 100.0
    where: status = 'refunded'
    date: created_at
    unit: USD
  paid orders: {table: orders, value: count(*), where: status = 'paid', date: created_at}
  average order value: {formula: '{revenue} / {paid orders}', unit: USD}
  sign-ups: {also: [new accounts], table: accounts, value: count(*), date: joined_date}
  tickets: {table: tickets, value: count(*), date: opened_date}
  subscribers: {table: snapshots, value: sum(subscribers), date: snapshot_date, over_time: last}
