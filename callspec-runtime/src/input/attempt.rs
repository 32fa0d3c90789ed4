//! Letting serde read text that the schema has accepted, without letting it lose a value.
//!
//! With `#[serde(flatten)] cap: Option<Cap>`, a `step` that its `try_from` refuses makes `cap`
//! `None`, and the read succeeds. `mount` has learned which fields can go that way. So a value that
//! holds one of them is refused if serde dropped a refusal while it read that value.

use std::collections::HashMap;

use super::{Check, Fill};
use crate::json::Node;
use crate::json::path::Step;
use crate::json::read::watch::Watch;
use crate::json::read::{Cause, Cursor};
use crate::schema::Habits;

/// What a type did not take, though its schema does.
pub(super) struct Refusal {
    /// From the root to the value, or to the buffered value around it.
    pub(super) steps: Vec<Step<'static>>,
    pub(super) cause: Cause,
}

pub(super) fn read(text: &str, check: &Check, fill: &mut dyn Fill) -> Result<(), Refusal> {
    let (mut cursor, habits) = (Cursor::unchecked(text), &check.habits);
    cursor.watch = Some(Watch::new(check.telling.clone()));
    if let Err(misread) = fill.fill(cursor.reader()).and_then(|()| cursor.finish()) {
        // Why a variant refused says more than that none was left.
        let of_variant = cursor
            .watch
            .iter()
            .flat_map(Watch::take)
            .rfind(|cause| matches!(cause, Cause::Refused(_)));
        let cause = of_variant.filter(|_| *misread.cause() == Cause::Unmatched);
        let cause = cause.unwrap_or_else(|| misread.cause().clone());
        return Err(Refusal { steps: misread.steps().cloned().collect(), cause });
    }
    if habits.droppable.is_empty() || cursor.dropped.is_empty() {
        return Ok(());
    }
    let ends = cursor.dropped.into_iter().map(|(end, cause)| (text.as_ptr().addr() + end, cause));
    let tree = Node::parse(text).expect("the cursor has read this text");
    first_loss(&tree, &ends.collect(), habits).map_or(Ok(()), Err)
}

/// `dropped` has the errors by the address at which their values end.
fn first_loss(
    node: &Node<'_>,
    dropped: &HashMap<usize, Cause>,
    habits: &Habits,
) -> Option<Refusal> {
    let inner = node.children().find_map(|(step, child)| {
        let mut loss = first_loss(child, dropped, habits)?;
        loss.steps.insert(0, step.into_owned());
        Some(loss)
    });
    inner.or_else(|| {
        let cause = dropped.get(&(node.id() + node.text.len()))?;
        holds_droppable(node, habits).then(|| Refusal { steps: Vec::new(), cause: cause.clone() })
    })
}

fn holds_droppable(node: &Node<'_>, habits: &Habits) -> bool {
    node.members().iter().any(|(key, _)| habits.droppable.contains(&**key))
        || node.children().any(|(_, child)| holds_droppable(child, habits))
}
