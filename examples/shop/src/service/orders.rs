//! Placing, paying and cancelling orders.

use std::collections::BTreeMap;

use super::Shop;
use crate::model::{Item, Order, OrderLine, OrderStatus};
use crate::storage::{StorageError, Tables};

/// Why an order was not placed.
#[derive(Debug, thiserror::Error, callspec::Errors)]
#[serde(rename_all_fields = "camelCase")]
pub enum CheckoutError {
    /// The catalogue has no such product.
    #[error("there is no product {product_id}")]
    #[callspec(status = 422)]
    UnknownProduct {
        /// The id that was asked for.
        product_id: u32,
    },
    /// There are fewer left than were ordered.
    #[error("only {available} of product {product_id} are left")]
    #[callspec(status = 409)]
    OutOfStock {
        /// The product that is short.
        product_id: u32,
        /// How many can still be had.
        available: u32,
    },
    /// The idempotency key belongs to an order of other items.
    #[error("the key belongs to order {order_id}")]
    #[callspec(status = 422)]
    KeyReused {
        /// The order that was placed with it.
        order_id: u32,
    },
    /// The database failed.
    #[error(transparent)]
    #[callspec(internal)]
    Storage(#[from] StorageError),
}

/// Why an order was not paid or cancelled.
#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum SettleError {
    /// The order is already paid or cancelled.
    #[error("the order is already {}", status.as_str())]
    #[callspec(status = 409)]
    OrderClosed {
        /// Where it stands.
        status: OrderStatus,
    },
    /// There is no such order, or it is another user's.
    #[error("there is no such order")]
    #[callspec(not_found)]
    NoOrder,
    /// The database failed.
    #[error(transparent)]
    #[callspec(internal)]
    Storage(#[from] StorageError),
}

impl Shop {
    /// Sets the stock aside and stores the order, or does neither.
    ///
    /// The idempotency key is looked up and stored in that same transaction. So neither a crash nor
    /// a race can leave an order without its key, or a key with two orders.
    pub async fn place_order(
        &self,
        user_id: u32,
        items: Vec<Item>,
        key: Option<String>,
    ) -> Result<Order, CheckoutError> {
        let checkout = move |tables: &Tables<'_>| {
            if let Some(key) = &key
                && let Some(earlier) = tables.order_by_key(user_id, key)?
            {
                if earlier.items != items {
                    return Err(CheckoutError::KeyReused { order_id: earlier.id });
                }
                return Ok(earlier);
            }
            set_aside(tables, &items)?;
            Ok(tables.insert_order(user_id, &items, key.as_deref())?)
        };
        self.storage.transaction(checkout).await
    }

    /// Every item of the user's orders, oldest first.
    pub async fn order_lines(&self, user_id: u32) -> Result<Vec<OrderLine>, StorageError> {
        self.storage.transaction(move |tables| tables.order_lines(user_id)).await
    }

    /// The user's orders, newest first.
    pub async fn orders(&self, user_id: u32) -> Result<Vec<Order>, StorageError> {
        self.storage.transaction(move |tables| tables.orders(user_id)).await
    }

    /// One order, if it is this user's.
    pub async fn order(&self, user_id: u32, id: u32) -> Result<Option<Order>, StorageError> {
        self.storage.transaction(move |tables| own_order(tables, user_id, id)).await
    }

    /// Cancels one of the user's orders, and puts its stock back.
    pub async fn cancel_order(&self, user_id: u32, id: u32) -> Result<Order, SettleError> {
        let cancel = move |tables: &Tables<'_>| {
            let order = settle(tables, own_order(tables, user_id, id)?, OrderStatus::Cancelled)?;
            order
                .items
                .iter()
                .try_for_each(|item| tables.change_stock(item.product_id, item.quantity.into()))?;
            Ok(order)
        };
        self.storage.transaction(cancel).await
    }

    /// Marks an order as paid. Payment providers repeat themselves, so a second time is no failure.
    pub async fn mark_paid(&self, id: u32) -> Result<Order, SettleError> {
        let pay = move |tables: &Tables<'_>| match tables.order(id)?.map(|(order, _)| order) {
            Some(order) if order.status == OrderStatus::Paid => Ok(order),
            order => settle(tables, order, OrderStatus::Paid),
        };
        self.storage.transaction(pay).await
    }
}

/// A product may be on several lines, so they are added up before its stock is looked at.
fn set_aside(tables: &Tables<'_>, items: &[Item]) -> Result<(), CheckoutError> {
    let mut totals = BTreeMap::<u32, i64>::new();
    for item in items {
        *totals.entry(item.product_id).or_default() += i64::from(item.quantity);
    }
    for (product_id, total) in totals {
        let product =
            tables.product(product_id)?.ok_or(CheckoutError::UnknownProduct { product_id })?;
        if total > product.stock.into() {
            return Err(CheckoutError::OutOfStock { product_id, available: product.stock });
        }
        tables.change_stock(product_id, -total)?;
    }
    Ok(())
}

fn own_order(tables: &Tables<'_>, user_id: u32, id: u32) -> Result<Option<Order>, StorageError> {
    Ok(tables.order(id)?.filter(|(_, owner)| *owner == user_id).map(|(order, _)| order))
}

fn settle(
    tables: &Tables<'_>,
    order: Option<Order>,
    status: OrderStatus,
) -> Result<Order, SettleError> {
    let order = order.ok_or(SettleError::NoOrder)?;
    if order.status != OrderStatus::Placed {
        return Err(SettleError::OrderClosed { status: order.status });
    }
    tables.set_status(order.id, status)?;
    Ok(Order { status, ..order })
}
