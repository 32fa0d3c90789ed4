//! Finding the values that their own types refuse.
//!
//! serde stops at its first error, so it is given the body in pieces: the way down to some values,
//! and those values. After a refusal at `a.1` of `{"a":[0,1,2],"b":3}`, the pieces are `{"a":[2]}`
//! and `{"b":3}`. That a piece lacks required fields does not matter, as serde looks for those last.
//! The body is already refused by then, so the search only ever adds to the reasons.

use super::words;
use crate::failure::err::ValidationError;
use crate::input::attempt::Refusal;
use crate::input::full::{Edit, Findings, write_key};
use crate::json::path::{self, Step};
use crate::json::read::{Cause, Found};
use crate::json::{Content, Node};

/// All the pieces together have at most this many times the bytes of the body, and some more.
const BYTES_PER_BYTE: usize = 2;
const FREE_BYTES: usize = 1 << 18;

type Read<'a> = &'a mut dyn FnMut(&str) -> Result<(), Refusal>;
type Child<'a> = (Step<'a>, &'a Node<'a>);

/// `refusal` is serde's answer to the whole body. Without one, the schema has found faults.
pub(in crate::input) fn with_refusals<'a>(
    body: &'a Node<'a>,
    findings: Findings,
    refusal: Option<Refusal>,
    read: Read<'a>,
) -> ValidationError {
    let mut search = Search {
        read,
        findings,
        bytes_left: FREE_BYTES + BYTES_PER_BYTE * body.text.len(),
        path: Vec::new(),
        before: String::new(),
        after: Vec::new(),
    };
    match refusal {
        Some(Refusal { steps, cause }) => {
            if !is_about_the_value(&cause) {
                tracing::warn!(
                    field = ?path::key(&steps),
                    ?cause,
                    "an input's `Deserialize` cannot read a body that its schema accepts"
                );
            }
            search.refused(body, &steps, &cause);
        }
        None => search.beside_faults(body),
    }
    search.findings.into_error()
}

/// Any other error says that the type and its schema disagree, or that a piece is not whole.
fn is_about_the_value(cause: &Cause) -> bool {
    matches!(
        cause,
        Cause::Refused(_) | Cause::OutOfRange | Cause::Mismatch(_, Found::Word | Found::Length)
    )
}

struct Search<'a> {
    read: Read<'a>,
    findings: Findings,
    bytes_left: usize,
    /// The way to the value at hand, and the text around that value in a piece.
    path: Vec<Step<'a>>,
    before: String,
    after: Vec<char>,
}

impl<'a> Search<'a> {
    fn inside<T>(
        &mut self,
        node: &Node<'_>,
        step: Step<'a>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let length = self.before.len();
        self.after.push(self.findings.open(node, &mut self.before));
        write_key(&step, &mut self.before);
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        self.after.pop();
        self.before.truncate(length);
        result
    }

    /// What serde says to the value at hand with only these children. `None` if it takes them, or if
    /// the search is over. The steps start at that value.
    fn piece(&mut self, node: &Node<'_>, children: &[Child<'_>]) -> Option<Refusal> {
        if self.is_over() {
            return None;
        }
        let mut text = String::with_capacity(self.before.len() + 128);
        text.push_str(&self.before);
        self.findings.write_part(node, children.iter().cloned(), &mut text);
        text.extend(self.after.iter().rev());
        // Finding the tags takes a look at every member, however few are in the piece.
        self.bytes_left = self.bytes_left.saturating_sub(text.len() + node.members().len());
        let mut refusal = (self.read)(&text).err()?;
        refusal.steps.drain(..self.path.len().min(refusal.steps.len()));
        Some(refusal)
    }

    fn is_over(&self) -> bool {
        self.bytes_left == 0 || self.findings.is_full()
    }

    fn is_divisible(&self, node: &Node<'_>) -> bool {
        node.brackets().is_some()
            && !matches!(self.findings.edit_of(node), Some(Edit::KeepWhole))
            && !self.findings.is_bad(node)
    }

    /// Searches a value that has faults in it. No type is given a value that breaks its schema.
    fn beside_faults(&mut self, node: &'a Node<'a>) {
        if !self.is_divisible(node) || self.findings.is_full() {
            return;
        }
        let children = self.findings.children(node).filter(is_unconfirmed);
        let (faulty, clean): (Vec<_>, Vec<_>) =
            children.partition(|(_, child)| self.findings.holds_fault(child));
        self.among(node, &clean);
        for (step, child) in faulty.into_iter().filter(|(_, child)| child.brackets().is_some()) {
            self.inside(node, step, |search| search.beside_faults(child));
        }
    }

    /// Searches these children of `node`, which the schema accepts.
    fn among(&mut self, node: &'a Node<'a>, mut children: &[Child<'a>]) {
        while !children.is_empty()
            && let Some(Refusal { steps, cause }) = self.piece(node, children)
        {
            let Some(index) = steps.first().and_then(|step| position(children, step)) else {
                if is_about_the_value(&cause) {
                    self.one_by_one(node, children.to_vec(), &cause);
                }
                return;
            };
            let (step, child) = children[index].clone();
            if is_about_the_value(&cause) {
                self.inside(node, step, |search| search.refused(child, &steps[1..], &cause));
            }
            children = &children[index + 1..];
        }
    }

    /// Lists a refusal that is `steps` below `node`, and searches what comes after it in `node`.
    fn refused(&mut self, node: &'a Node<'a>, steps: &[Step<'_>], cause: &Cause) {
        if self.is_divisible(node) {
            let children: Vec<_> = self.findings.children(node).collect();
            if let Some(index) = steps.first().and_then(|step| position(&children, step)) {
                let (step, child) = children[index].clone();
                self.inside(node, step, |search| search.refused(child, &steps[1..], cause));
                let later = children.into_iter().skip(index + 1).filter(is_unconfirmed);
                return self.among(node, &Vec::from_iter(later));
            }
            if steps.is_empty()
                && is_about_the_value(cause)
                && self.one_by_one(node, children, cause)
            {
                return;
            }
        }
        let path: Vec<_> = self.path.iter().chain(steps).cloned().collect();
        self.findings.blame(&path, node, words::message(cause, node));
    }

    /// In a value that serde buffers, an error has no path. So each member is offered by itself,
    /// and then once more: serde says "duplicate field" only if it has taken the first, and then
    /// never gets to a rule on the struct as a whole. Says whether any member was to blame.
    fn one_by_one(
        &mut self,
        node: &'a Node<'a>,
        mut members: Vec<Child<'a>>,
        whole: &Cause,
    ) -> bool {
        static AGAIN: Node<'_> = Node { text: "null", content: Content::Null };
        if node.members().is_empty() || self.piece(node, &[]).is_some_and(|it| it.cause == *whole) {
            return false;
        }
        // Flattened fields are read only once the fields before them are there.
        let (mut taken, mut found) = (Vec::new(), false);
        let mut before = Vec::new();
        loop {
            let waiting = members.len();
            members.retain(|(step, child)| {
                if self.is_over() {
                    return false;
                }
                let twice = [(step.clone(), *child), (step.clone(), &AGAIN)];
                let piece: Vec<_> = twice.into_iter().chain(before.iter().cloned()).collect();
                match self.piece(node, &piece).map(|refusal| refusal.cause) {
                    Some(Cause::Missing(_)) => return true,
                    Some(cause) if is_about_the_value(&cause) => {
                        self.inside(node, step.clone(), |search| {
                            search.refused(child, &[], &cause)
                        });
                        found = true;
                    }
                    _ => taken.push((step.clone(), *child)),
                }
                false
            });
            if members.is_empty() || members.len() == waiting {
                return found;
            }
            before.append(&mut taken);
        }
    }
}

/// The one-pass check has given the others to their type already.
fn is_unconfirmed((_, child): &Child<'_>) -> bool {
    !matches!(child.content, Content::Confirmed)
}

/// Where in `children` a step of a piece leads.
fn position(children: &[Child<'_>], step: &Step<'_>) -> Option<usize> {
    match step {
        Step::Index(index) => (*index < children.len()).then_some(*index),
        Step::Key(_) => children.iter().position(|(own, _)| own == step),
    }
}
