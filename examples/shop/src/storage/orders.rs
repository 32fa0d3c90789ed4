//! Orders and their items.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Row};

use super::{StorageError, Tables};
use crate::model::{Item, Order, OrderLine, OrderStatus};

fn order_line(row: &Row<'_>) -> rusqlite::Result<OrderLine> {
    Ok(OrderLine {
        order_id: row.get("order_id")?,
        status: row.get("status")?,
        product: row.get("name")?,
        quantity: row.get("quantity")?,
        price_cents: row.get("price_cents")?,
    })
}

impl Tables<'_> {
    /// Stores an order at the current prices.
    pub fn insert_order(
        &self,
        user_id: u32,
        items: &[Item],
        key: Option<&str>,
    ) -> Result<Order, StorageError> {
        let sql =
            "INSERT INTO orders (user_id, status, idempotency_key) VALUES (?, ?, ?) RETURNING id";
        let id: u32 =
            self.0
                .query_row(sql, (user_id, OrderStatus::Placed.as_str(), key), |row| row.get(0))?;
        for item in items {
            let sql =
                "INSERT INTO order_items SELECT ?, id, ?, price_cents FROM products WHERE id = ?";
            self.0.execute(sql, (id, item.quantity, item.product_id))?;
        }
        Ok(self
            .0
            .query_row("SELECT * FROM orders WHERE id = ?", [id], |row| self.with_items(row))?)
    }

    /// The user's orders, newest first.
    pub fn orders(&self, user_id: u32) -> Result<Vec<Order>, StorageError> {
        let mut query =
            self.0.prepare("SELECT * FROM orders WHERE user_id = ? ORDER BY id DESC")?;
        Ok(query.query_map([user_id], |row| self.with_items(row))?.collect::<Result<_, _>>()?)
    }

    /// One order, and the id of its user.
    pub fn order(&self, id: u32) -> Result<Option<(Order, u32)>, StorageError> {
        let with_user = |row: &Row<'_>| Ok((self.with_items(row)?, row.get("user_id")?));
        Ok(self.0.query_row("SELECT * FROM orders WHERE id = ?", [id], with_user).optional()?)
    }

    /// The user's order that was stored with this idempotency key.
    pub fn order_by_key(&self, user_id: u32, key: &str) -> Result<Option<Order>, StorageError> {
        let sql = "SELECT * FROM orders WHERE user_id = ? AND idempotency_key = ?";
        Ok(self.0.query_row(sql, (user_id, key), |row| self.with_items(row)).optional()?)
    }

    /// Every item of the user's orders, oldest first.
    pub fn order_lines(&self, user_id: u32) -> Result<Vec<OrderLine>, StorageError> {
        let mut query = self.0.prepare(
            "SELECT item.*, status, name FROM orders
             JOIN order_items AS item ON order_id = orders.id
             JOIN products ON products.id = product_id
             WHERE user_id = ? ORDER BY item.rowid",
        )?;
        Ok(query.query_map([user_id], order_line)?.collect::<Result<_, _>>()?)
    }

    /// Moves an order on.
    pub fn set_status(&self, id: u32, status: OrderStatus) -> Result<(), StorageError> {
        self.0.execute("UPDATE orders SET status = ? WHERE id = ?", (status.as_str(), id))?;
        Ok(())
    }

    fn with_items(&self, row: &Row<'_>) -> rusqlite::Result<Order> {
        let mut order = Order {
            id: row.get("id")?,
            status: row.get("status")?,
            items: Vec::new(),
            total_cents: 0,
        };
        let mut query =
            self.0.prepare("SELECT * FROM order_items WHERE order_id = ? ORDER BY rowid")?;
        let mut rows = query.query([order.id])?;
        while let Some(row) = rows.next()? {
            let item = Item { product_id: row.get("product_id")?, quantity: row.get("quantity")? };
            order.total_cents += i64::from(item.quantity) * row.get::<_, i64>("price_cents")?;
            order.items.push(item);
        }
        Ok(order)
    }
}

impl FromSql for OrderStatus {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        match value.as_str()? {
            "placed" => Ok(Self::Placed),
            "paid" => Ok(Self::Paid),
            "cancelled" => Ok(Self::Cancelled),
            _ => Err(FromSqlError::InvalidType),
        }
    }
}
