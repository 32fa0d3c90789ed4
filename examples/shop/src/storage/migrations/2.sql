ALTER TABLE users ADD COLUMN is_shopkeeper INTEGER NOT NULL DEFAULT FALSE;

ALTER TABLE orders ADD COLUMN idempotency_key TEXT;
CREATE UNIQUE INDEX orders_by_key ON orders (user_id, idempotency_key);

CREATE TABLE photos (
    product_id INTEGER PRIMARY KEY REFERENCES products,
    digest TEXT NOT NULL,
    media_type TEXT NOT NULL,
    content BLOB NOT NULL
) STRICT;
CREATE INDEX photos_by_digest ON photos (digest);

CREATE TABLE audit_log (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    user_id INTEGER REFERENCES users,
    surface TEXT NOT NULL,
    action TEXT NOT NULL,
    input TEXT NOT NULL,
    outcome TEXT NOT NULL
) STRICT;

PRAGMA user_version = 2;
