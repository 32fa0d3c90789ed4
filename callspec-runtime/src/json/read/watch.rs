//! Keeping the errors that serde throws away.
//!
//! serde drops an error when it turns a flattened `Option` into `None`, and when it tries the next
//! variant of an untagged enum. It makes errors through functions that have no `self`, so the only
//! place to keep one is the thread. Reading never awaits, and a watch lasts for one read.

use std::cell::RefCell;
use std::sync::Arc;

use super::Cause;

/// Which errors to keep.
pub(crate) type Filter = Arc<dyn Fn(&Cause) -> bool + Send + Sync>;

/// One value can make an error for each of its items, and the first few say enough.
const MAX_KEPT: usize = 256;

thread_local! {
    static KEPT: RefCell<Option<(Filter, Vec<Cause>)>> = const { RefCell::new(None) };
}

/// While it lives, the errors made on this thread are kept.
pub(crate) struct Watch {
    /// A `Deserialize` may start a read of its own.
    outer: Option<(Filter, Vec<Cause>)>,
}

impl Watch {
    pub(crate) fn new(filter: Filter) -> Self {
        Self { outer: KEPT.replace(Some((filter, Vec::new()))) }
    }

    /// The errors made since the last call, in their order.
    pub(crate) fn take(&self) -> Vec<Cause> {
        KEPT.with_borrow_mut(|kept| kept.as_mut().map(|(_, causes)| std::mem::take(causes)))
            .unwrap_or_default()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        KEPT.set(self.outer.take());
    }
}

pub(super) fn is_on() -> bool {
    KEPT.with_borrow(Option::is_some)
}

pub(super) fn note(cause: &Cause) {
    KEPT.with_borrow_mut(|kept| match kept {
        Some((filter, causes)) if filter(cause) && causes.len() < MAX_KEPT => {
            causes.push(cause.clone());
        }
        _ => {}
    });
}
