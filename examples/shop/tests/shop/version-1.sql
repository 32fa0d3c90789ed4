-- A dump of a database that the shop made at schema version 1. Never change it: such files exist.
-- Its sessions are extended to the year 2100. Both passwords are `correct horse battery`.

PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE order_items (
    order_id INTEGER NOT NULL REFERENCES orders,
    product_id INTEGER NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL,
    price_cents INTEGER NOT NULL
) STRICT;
INSERT INTO "order_items" VALUES(1,1,2,3900);
INSERT INTO "order_items" VALUES(1,3,1,900);
INSERT INTO "order_items" VALUES(2,5,1,8800);
INSERT INTO "order_items" VALUES(3,2,1,2400);
INSERT INTO "order_items" VALUES(4,3,100,900);
INSERT INTO "order_items" VALUES(4,3,5,900);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    status TEXT NOT NULL
) STRICT;
INSERT INTO "orders" VALUES(1,1,'paid');
INSERT INTO "orders" VALUES(2,2,'placed');
INSERT INTO "orders" VALUES(3,1,'cancelled');
INSERT INTO "orders" VALUES(4,1,'placed');
CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    price_cents INTEGER NOT NULL,
    stock INTEGER NOT NULL CHECK (stock >= 0)
) STRICT;
INSERT INTO "products" VALUES(1,'Kettle',3900,23);
INSERT INTO "products" VALUES(2,'Teapot',2400,40);
INSERT INTO "products" VALUES(3,'Mug',900,94);
INSERT INTO "products" VALUES(4,'Assam, 250 g',1150,120);
INSERT INTO "products" VALUES(5,'Silver strainer',8800,0);
CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    expires INTEGER NOT NULL
) STRICT;
INSERT INTO "sessions" VALUES(X'76F229681B48C161C3E1721162A51879A5D189637787C817892E85F722C183AF',1,4102444800);
INSERT INTO "sessions" VALUES(X'37C68B8C92B94717371417910B0413B1471A404E6741B3D7B79220BA75490F18',2,4102444800);
CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    nickname TEXT
) STRICT;
INSERT INTO "users" VALUES(1,'ann@example.com','$argon2id$v=19$m=19456,t=2,p=1$zmIsKwKtgBT4DTxiqaZrtg$nUso81tAAHE0xnXZQPX96Rx3Hdt26BJMUSISGXpUX6E','Ånn');
INSERT INTO "users" VALUES(2,'bob@example.com','$argon2id$v=19$m=19456,t=2,p=1$BInWpWd6Tp4dDQLao5vkCA$plUEyN8XgrAiCC13eYPOElB/uZkyf6OxUkDQ+kURpWk',NULL);
CREATE INDEX orders_by_user ON orders (user_id);
CREATE INDEX items_by_order ON order_items (order_id);
COMMIT;
PRAGMA user_version = 1;
