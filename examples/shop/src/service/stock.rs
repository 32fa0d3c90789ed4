//! Following the stock as it changes.
//!
//! It asks the database again and again, because other processes write there too: `shop admin
//! restock`, for one. All watchers share the answer, so a thousand cost no more queries than one.

use std::collections::HashMap;
use std::mem::replace;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::Shop;
use crate::model::{Product, Stock};
use crate::storage::StorageError;

const PAUSE: Duration = Duration::from_millis(500);

/// The products, and when they were read.
pub(super) type LatestCount = Mutex<Option<(Instant, Arc<[Product]>)>>;

/// Tells one caller what has changed since it last asked.
#[derive(Debug)]
pub struct StockWatcher {
    shop: Shop,
    told: HashMap<u32, u32>,
    last_look: Instant,
    /// Before the next look. The first is made at once.
    pause: Duration,
}

impl StockWatcher {
    /// A watcher that has told nothing yet, so its first changes are all the products.
    pub fn new(shop: Shop) -> Self {
        Self { shop, told: HashMap::new(), last_look: Instant::now(), pause: Duration::ZERO }
    }

    /// Waits until some stock has changed.
    pub async fn changes(&mut self) -> Result<Vec<Stock>, StorageError> {
        let mut changes = Vec::new();
        while changes.is_empty() {
            tokio::time::sleep(replace(&mut self.pause, PAUSE)).await;
            for &Product { id, stock, .. } in self.count().await?.iter() {
                if self.told.insert(id, stock) != Some(stock) {
                    changes.push(Stock { product_id: id, stock });
                }
            }
            self.last_look = Instant::now();
        }
        Ok(changes)
    }

    /// The products as any watcher has read them since this one's last look.
    async fn count(&self) -> Result<Arc<[Product]>, StorageError> {
        let mut latest = self.shop.latest_count.lock().await;
        if let Some((time, products)) = &*latest
            && *time >= self.last_look
        {
            return Ok(Arc::clone(products));
        }
        let time = Instant::now();
        let products: Arc<[_]> = self.shop.products(String::new()).await?.into();
        *latest = Some((time, Arc::clone(&products)));
        Ok(products)
    }
}
