//! What a walk has found in a body.

use std::collections::BTreeMap;

use crate::failure::err::ValidationError;
use crate::json::path::{self, Step};
use crate::json::{self, Content, Node};

/// One reply lists at most this many fields.
pub(crate) const MAX_FAULTS: usize = 100;

#[derive(Default)]
pub(in crate::input) struct Findings {
    faults: Vec<Fault>,
    /// By the id of their values. They are in order once the walk is over.
    edits: Vec<(usize, Edit)>,
}

struct Fault {
    key: String,
    message: String,
    /// The id of the bad value, or of the object that lacks it.
    node: usize,
    is_missing: bool,
}

/// What to mind when a value is written again for serde.
#[derive(PartialEq, Eq)]
pub(in crate::input) enum Edit {
    /// Other text that means the same.
    Replace(String),
    /// A key that the type writes and does not read.
    Omit,
    /// An enum's tag. It goes first, so that serde need not buffer an adjacent content.
    Tag,
    /// Its parts mean nothing by themselves, as those of a tuple.
    KeepWhole,
}

/// How much had been found at some moment.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    faults: usize,
    edits: usize,
}

impl Findings {
    pub(in crate::input) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    pub(in crate::input) fn is_full(&self) -> bool {
        self.faults.len() >= MAX_FAULTS
    }

    pub(in crate::input) fn blame(&mut self, path: &[Step<'_>], node: &Node<'_>, message: &str) {
        self.add(|| path::key(path), node, message, false);
    }

    pub(super) fn miss(&mut self, path: &[Step<'_>], object: &Node<'_>, name: &str, message: &str) {
        let key = || path::key(path.iter().chain([&Step::Key(name.into())]));
        self.add(key, object, message, true);
    }

    fn add(&mut self, key: impl Fn() -> String, node: &Node<'_>, message: &str, is_missing: bool) {
        if !self.is_full() {
            self.faults.push(Fault {
                key: key(),
                message: message.into(),
                node: node.id(),
                is_missing,
            });
        }
    }

    pub(super) fn edit(&mut self, node: &Node<'_>, edit: Edit) {
        self.edits.push((node.id(), edit));
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { faults: self.faults.len(), edits: self.edits.len() }
    }

    /// Takes back what was found since.
    pub(super) fn since(&mut self, checkpoint: Checkpoint) -> Self {
        let faults = self.faults.split_off(checkpoint.faults);
        Self { faults, edits: self.edits.split_off(checkpoint.edits) }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.faults.extend(other.faults);
        self.edits.extend(other.edits);
    }

    pub(super) fn finish(mut self) -> Self {
        self.edits.sort_by_key(|(node, _)| *node);
        self
    }

    pub(in crate::input) fn edit_of(&self, node: &Node<'_>) -> Option<&Edit> {
        let first = self.edits.partition_point(|(id, _)| *id < node.id());
        self.edits.get(first).filter(|(id, _)| *id == node.id()).map(|(_, edit)| edit)
    }

    /// Whether this very value is bad.
    pub(in crate::input) fn is_bad(&self, node: &Node<'_>) -> bool {
        self.faults.iter().any(|fault| fault.node == node.id() && !fault.is_missing)
    }

    /// Whether it is bad, or anything in it is bad or missing.
    pub(in crate::input) fn holds_fault(&self, node: &Node<'_>) -> bool {
        let span = node.id()..node.id() + node.text.len();
        self.faults.iter().any(|fault| span.contains(&fault.node))
    }

    /// Writes a value with its edits. Scalars keep their text, so no number is rounded.
    pub(in crate::input) fn write(&self, node: &Node<'_>, out: &mut String) {
        match (self.edit_of(node), &node.content) {
            (Some(Edit::Replace(text)), _) => out.push_str(text),
            (_, Content::Array(_) | Content::Object(_)) => {
                self.write_part(node, self.children(node), out);
            }
            _ => out.push_str(node.text),
        }
    }

    /// The children of a list or an object, less its tags and what is omitted.
    pub(in crate::input) fn children<'n, 'a>(
        &self,
        node: &'n Node<'a>,
    ) -> impl Iterator<Item = (Step<'n>, &'n Node<'a>)> {
        node.children().filter(|(_, it)| !matches!(self.edit_of(it), Some(Edit::Tag | Edit::Omit)))
    }

    /// Writes a list or an object with only its tags and these children.
    pub(in crate::input) fn write_part<'n, 'a: 'n>(
        &self,
        node: &Node<'_>,
        children: impl IntoIterator<Item = (Step<'n>, &'n Node<'a>)>,
        out: &mut String,
    ) {
        let close = self.open(node, out);
        for (step, child) in children.into_iter().filter(|(_, child)| !child.text.is_empty()) {
            write_key(&step, out);
            self.write(child, out);
            out.push(',');
        }
        if out.ends_with(',') {
            out.pop();
        }
        out.push(close);
    }

    /// Starts a list or an object, up to the first child that is no tag. Gives the closing bracket.
    pub(in crate::input) fn open(&self, node: &Node<'_>, out: &mut String) -> char {
        let (open, close) = node.brackets().expect("only a list or an object has children");
        out.push(open);
        for (key, tag) in
            node.members().iter().filter(|(_, it)| self.edit_of(it) == Some(&Edit::Tag))
        {
            out.extend([&json::quoted(key), ":", tag.text, ","]);
        }
        close
    }

    pub(in crate::input) fn into_error(self) -> ValidationError {
        let mut errors = BTreeMap::new();
        for fault in self.faults {
            errors.entry(fault.key).or_insert(fault.message);
        }
        ValidationError { errors }
    }
}

/// Writes what comes before a child: nothing in a list.
pub(in crate::input) fn write_key(step: &Step<'_>, out: &mut String) {
    match step {
        Step::Key(key) if key.bytes().all(|byte| byte >= b' ' && !b"\"\\".contains(&byte)) => {
            out.extend(["\"", key, "\":"]);
        }
        Step::Key(key) => out.extend([&json::quoted(key), ":"]),
        Step::Index(_) => {}
    }
}
