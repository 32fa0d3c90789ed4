//! Placing, paying and cancelling orders.

use callspec::{define_errors, err, fail};

use super::Shop;
use crate::model::{Item, Order, OrderStatus};
use crate::storage::{StorageError, Tables};

define_errors! {
    /// What can be wrong with a basket.
    #[serde(rename_all_fields = "camelCase")]
    pub enum CheckoutError {
        /// The catalogue has no such product.
        #[error(status = 422)]
        UnknownProduct {
            /// The id that was asked for.
            product_id: u32,
        },
        /// There are fewer left than were ordered.
        #[error(status = 409)]
        OutOfStock {
            /// The product that is short.
            product_id: u32,
            /// How many can still be had.
            available: u32,
        },
    }

    /// The order is already paid or cancelled.
    #[error(status = 409)]
    pub struct OrderClosed {
        /// Where it stands.
        pub status: OrderStatus,
    }

    /// Why an order was not placed.
    pub type CheckoutFailure = CheckoutError | internal(StorageError);

    /// Why an order was not paid or cancelled.
    pub type SettleFailure = OrderClosed | internal(StorageError);
}

impl Shop {
    /// Sets the stock aside and stores the order, or does neither.
    pub async fn place_order(
        &self,
        user_id: u32,
        items: Vec<Item>,
    ) -> Result<Order, CheckoutFailure> {
        let checkout = move |tables: &Tables<'_>| {
            for &Item { product_id, quantity } in &items {
                let product = tables
                    .product(product_id)?
                    .ok_or(CheckoutError::UnknownProduct { product_id })?;
                if product.stock < quantity {
                    fail!(CheckoutError::OutOfStock { product_id, available: product.stock });
                }
                tables.change_stock(product_id, -i64::from(quantity))?;
            }
            Ok(tables.insert_order(user_id, &items)?)
        };
        self.storage.transaction(checkout).await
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
    pub async fn cancel_order(&self, user_id: u32, id: u32) -> Result<Order, SettleFailure> {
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
    pub async fn mark_paid(&self, id: u32) -> Result<Order, SettleFailure> {
        let pay = move |tables: &Tables<'_>| match tables.order(id)?.map(|(order, _)| order) {
            Some(order) if order.status == OrderStatus::Paid => Ok(order),
            order => settle(tables, order, OrderStatus::Paid),
        };
        self.storage.transaction(pay).await
    }
}

fn own_order(tables: &Tables<'_>, user_id: u32, id: u32) -> Result<Option<Order>, StorageError> {
    Ok(tables.order(id)?.filter(|(_, owner)| *owner == user_id).map(|(order, _)| order))
}

fn settle(
    tables: &Tables<'_>,
    order: Option<Order>,
    status: OrderStatus,
) -> Result<Order, SettleFailure> {
    let order = order.ok_or_else(err::not_found)?;
    if order.status != OrderStatus::Placed {
        fail!(OrderClosed { status: order.status });
    }
    tables.set_status(order.id, status)?;
    Ok(Order { status, ..order })
}
