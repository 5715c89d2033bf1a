CREATE TABLE departments (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL UNIQUE,
    city   TEXT NOT NULL,
    budget INTEGER NOT NULL
);

CREATE TABLE employees (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL,
    department_id INTEGER NOT NULL REFERENCES departments (id),
    manager_id    INTEGER REFERENCES employees (id),
    level         TEXT NOT NULL CHECK (level IN ('junior', 'regular', 'senior', 'head')),
    salary        INTEGER NOT NULL,
    hire_date     TEXT NOT NULL
);
