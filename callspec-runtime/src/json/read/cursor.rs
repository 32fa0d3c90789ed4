//! Pulling values out of JSON text, and confirming each by its plan before serde sees it.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiter::{Jiter, NumberAny, NumberInt, Peek};

use super::number::{self, Number};
use super::plan::{self, Arrays, Bits, Field, Id, Objects, Plan, Plans};
use super::watch::Watch;
use super::{Cause, Misread, Reader, variant};
use crate::json::{Node, Run};

pub(super) type Read<T> = Result<T, Misread>;

/// serde_json's limit.
pub(in crate::json) const MAX_DEPTH: usize = 127;

pub(crate) struct Cursor<'de> {
    text: &'de str,
    json: Jiter<'de>,
    /// How much of `text` lies before the start of `json`.
    skipped: usize,
    plans: &'de [Plan],
    root: Id,
    depth: usize,
    /// Something could not be confirmed. It stays set even if a `Deserialize` drops the error.
    doubt: bool,
    /// Set for a reply, in which a newer server's fields are no fault even if a struct denies them.
    pub(crate) skips_unknown_fields: bool,
    /// Whether the last object to begin is read as a plain struct. Otherwise it is a map, or serde
    /// buffers it, as it does for a flattened field or a tagged or untagged enum.
    pub(crate) is_in_struct: bool,
    pub(crate) watch: Option<Watch>,
    /// Under a watch, each place where a value ends in which serde has dropped an error.
    pub(crate) dropped: Vec<(usize, Cause)>,
    /// How many doubtful items of an outermost list may still be passed over.
    pub(crate) patience: usize,
    /// The items between them, which were confirmed and taken by their type.
    pub(crate) confirmed: Vec<Run<'de>>,
    lists: usize,
}

/// How far an array has been read.
pub(super) struct InArray<'de> {
    plan: &'de Arrays,
    start: usize,
    /// Where the last item began, and the depths that the cursor then had, of containers and of lists.
    item: usize,
    depths: (usize, usize),
    /// Where the last item that was passed over ended, and how many had been read by then.
    passed: Option<(usize, usize)>,
    pub(super) read: usize,
    pub(super) ended: bool,
}

/// How far an object has been read.
pub(super) struct InObject<'de> {
    plan: &'de Objects,
    seen: Bits,
    /// What comes before the next key.
    opener: u8,
    pub(super) ended: bool,
    pub(super) key: Cow<'de, str>,
    pub(super) value: Id,
}

enum Member<'de> {
    Field(&'de Field),
    /// A key that is not a field, as in a map.
    Other,
    None,
}

impl<'de> Cursor<'de> {
    pub(crate) fn new(text: &'de str, plans: &'de Plans) -> Self {
        let json = Jiter::new(text.as_bytes());
        Self {
            text,
            json,
            plans: &plans.all,
            root: plans.root,
            skipped: 0,
            depth: 0,
            doubt: false,
            skips_unknown_fields: false,
            is_in_struct: false,
            watch: None,
            dropped: Vec::new(),
            patience: 0,
            confirmed: Vec::new(),
            lists: 0,
        }
    }

    /// Confirms any JSON.
    pub(crate) fn unchecked(text: &'de str) -> Self {
        static NONE: LazyLock<Plans> = LazyLock::new(|| Plans::new(vec![Plan::any()], plan::ANY));
        Self::new(text, &NONE)
    }

    /// The whole text, for serde to read.
    pub(crate) fn reader(&mut self) -> Reader<'_, 'de> {
        Reader { plan: self.root, cursor: self }
    }

    /// serde reads a buffered value as soon as it has ended, before it asks for the next. So an
    /// error that was made since the last step, and that did not end the read, is of that value.
    #[inline]
    fn note_dropped(&mut self) {
        if self.watch.is_some() {
            self.note_watched();
        }
    }

    #[cold]
    fn note_watched(&mut self) {
        if let Some(first) = self.watch.iter().flat_map(Watch::take).next() {
            self.dropped.push((self.position(), first));
        }
    }

    /// Fails unless all the text was read and confirmed.
    pub(crate) fn finish(&mut self) -> Read<()> {
        self.note_dropped();
        let confirmed = !self.doubt && self.depth == 0 && self.json.finish().is_ok();
        self.confirm(confirmed.then_some(()))
    }

    #[inline]
    pub(super) fn confirm<T>(&mut self, confirmed: Option<T>) -> Read<T> {
        confirmed.ok_or_else(|| self.doubt())
    }

    #[cold]
    fn doubt(&mut self) -> Misread {
        self.doubt = true;
        Misread::new(Cause::Doubt)
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Read<Peek> {
        let peek = self.json.peek().ok();
        self.confirm(peek)
    }

    /// Where the value starts that [`peek`](Self::peek) has just seen.
    pub(super) fn position(&self) -> usize {
        self.skipped + self.json.current_index()
    }

    pub(super) fn text_since(&self, start: usize) -> &'de str {
        &self.text[start..self.position()]
    }

    pub(super) fn null(&mut self, plan: Id) -> Read<()> {
        let null = self.json.next_null().ok().filter(|()| self.plans[plan].null);
        self.confirm(null)
    }

    pub(super) fn boolean(&mut self, plan: Id) -> Read<bool> {
        let boolean = self.json.next_bool().ok().filter(|_| self.plans[plan].boolean);
        self.confirm(boolean)
    }

    pub(super) fn number(&mut self, plan: Id) -> Read<Number> {
        let number = self.any_number().filter(|number| {
            self.plans[plan].number.as_ref().is_some_and(|plan| match *number {
                Number::Unsigned(number) => plan.integers.contains(&number.into()),
                Number::Negative(number) => plan.integers.contains(&number.into()),
                Number::Float(number) => plan.floats.contains(&number),
            })
        });
        self.confirm(number)
    }

    /// For an `f64`, which need not know whether its number was written as an integer.
    #[inline]
    pub(super) fn float(&mut self, plan: Id) -> Read<Number> {
        let Some(numbers) = self.plans[plan].number.as_ref().filter(|it| it.is_float) else {
            return self.number(plan);
        };
        let float = self.json.next_float().ok().filter(|float| numbers.floats.contains(float));
        self.confirm(float.map(Number::Float))
    }

    #[inline]
    fn any_number(&mut self) -> Option<Number> {
        let (peek, start) = (self.json.peek().ok()?, self.position());
        match self.json.known_number(peek) {
            Ok(NumberAny::Int(NumberInt::Int(0))) if peek == Peek::Minus => {
                Some(Number::Float(-0.0))
            }
            Ok(NumberAny::Int(NumberInt::Int(number))) => {
                Some(number.try_into().map_or(Number::Negative(number), Number::Unsigned))
            }
            Ok(NumberAny::Float(number)) => Some(Number::Float(number)),
            // Past `i64`, jiter fails or gives a big integer, by the features that it was built with.
            beyond => {
                if beyond.is_err() {
                    self.json.known_number_bytes(peek).ok()?;
                }
                let digits = self.text_since(start);
                digits
                    .parse()
                    .map(Number::Unsigned)
                    .or_else(|_| digits.parse().map(Number::Float))
                    .ok()
            }
        }
    }

    /// The text of the float that began at `start`, if serde_json would give a type that instead.
    pub(super) fn exact_text(&self, plan: Id, start: usize, float: f64) -> Option<&'de str> {
        let is_float = self.plans[plan].number.as_ref().is_some_and(|plan| plan.is_float);
        Some(self.text_since(start)).filter(|text| !is_float && number::is_changed(float, text))
    }

    /// The digits of an integer of up to 128 bits.
    pub(super) fn digits(&mut self, plan: Id) -> Read<&'de str> {
        let (peek, start) = (self.peek()?, self.position());
        let digits = self.json.known_number_bytes(peek).is_ok().then(|| self.text_since(start));
        let in_range = |digits: &&str| {
            let value = digits.parse().or_else(|_| digits.parse::<u128>().map(|_| i128::MAX));
            value.is_ok_and(|value| {
                self.plans[plan].number.as_ref().is_some_and(|plan| plan.integers.contains(&value))
            })
        };
        let digits = digits.filter(in_range);
        self.confirm(digits)
    }

    pub(super) fn string(&mut self, plan: Id) -> Read<Cow<'de, str>> {
        let string = self.any_string().filter(|string| self.allows(plan, string));
        self.confirm(string)
    }

    #[inline]
    fn any_string(&mut self) -> Option<Cow<'de, str>> {
        self.json.peek().ok().filter(|peek| *peek == Peek::String)?;
        let start = self.position() + 1;
        // To decode a string, jiter checks its UTF-8 again, which is slow outside the Latin script.
        if !self.text.as_bytes().get(start)?.is_ascii() {
            let end = start + self.json.clone().known_bytes().ok()?.len();
            let written = &self.text[start..end];
            if !written.contains('\\') {
                self.resume(&self.text.as_bytes()[end + 1..]);
                return Some(Cow::Borrowed(written));
            }
        }
        Some(borrow_from(self.text, self.json.known_str().ok()?))
    }

    #[inline]
    fn allows(&self, plan: Id, text: &str) -> bool {
        self.plans[plan].string.as_ref().is_some_and(|plan| plan.allow(text))
    }

    /// Steps into the container that starts with this byte.
    fn enter(&mut self, container: Peek) -> Read<()> {
        let entered = self.peek()? == container && self.depth < MAX_DEPTH;
        self.depth += 1;
        self.confirm(entered.then_some(()))
    }

    pub(super) fn array(&mut self, plan: Id) -> Read<InArray<'de>> {
        self.enter(Peek::Array)?;
        self.lists += 1;
        Ok(InArray {
            plan: self.confirm(self.plans[plan].array.as_ref())?,
            start: self.position(),
            item: 0,
            depths: (self.depth, self.lists),
            passed: None,
            read: 0,
            ended: false,
        })
    }

    /// Steps to the next element, and gives its plan.
    pub(super) fn element(&mut self, array: &mut InArray<'de>) -> Read<Option<Id>> {
        self.note_dropped();
        let Arrays { length, prefix, items, unique } = array.plan;
        match if array.read == 0 { self.json.known_array() } else { self.json.array_step() } {
            Ok(Some(_)) if array.read < *length.end() => {
                (array.read, array.item) = (array.read + 1, self.position());
                Ok(Some(*prefix.get(array.read - 1).unwrap_or(items)))
            }
            Ok(None) if array.passed.is_some() => {
                self.note_run(array, self.position() - 1, array.read);
                Err(self.doubt())
            }
            Ok(None) if array.read >= *length.start() => {
                (array.ended, self.depth, self.lists) = (true, self.depth - 1, self.lists - 1);
                let is_set = !unique
                    || array.read < 2
                    || Node::parse(self.text_since(array.start))
                        .is_ok_and(|list| list.has_distinct_items());
                self.confirm(is_set.then_some(None))
            }
            _ => Err(self.doubt()),
        }
    }

    /// Goes on after an item that could not be read. The list is still refused at its end, but of 1,000
    /// rows with 5 bad ones, only those 5 then need a second look.
    #[cold]
    pub(super) fn pass_over(&mut self, array: &mut InArray<'de>, misread: Misread) -> Read<()> {
        let Arrays { prefix, unique, .. } = array.plan;
        if self.patience == 0 || array.depths.1 > 1 || !prefix.is_empty() || *unique {
            return Err(misread);
        }
        (self.patience, self.doubt) = (self.patience - 1, true);
        (self.depth, self.lists) = array.depths;
        self.note_run(array, array.item, array.read - 1);
        self.resume(&self.text.as_bytes()[array.item..]);
        self.json.next_skip().map_err(|_| misread)?;
        array.passed = Some((self.position(), array.read));
        Ok(())
    }

    /// Notes the items since the last that was passed over, up to a place and a count.
    #[cold]
    fn note_run(&mut self, array: &InArray<'de>, end: usize, read: usize) {
        let (start, earlier) = array.passed.unwrap_or((array.start + 1, 0));
        let text = self.text[start..end].trim_matches([',', ' ', '\t', '\r', '\n']);
        self.confirmed.extend((read > earlier).then_some(Run { text, count: read - earlier }));
    }

    pub(super) fn object(&mut self, plan: Id) -> Read<InObject<'de>> {
        self.enter(Peek::Object)?;
        let plan = match &self.plans[plan].objects[..] {
            [only] => Some(only),
            variants => variant::find(variants, self.plans, &self.text[self.position()..]),
        };
        Ok(InObject {
            plan: self.confirm(plan)?,
            seen: 0,
            opener: b'{',
            ended: false,
            key: Cow::Borrowed(""),
            value: plan::ANY,
        })
    }

    /// Steps to the next member, and leaves its key and its value's plan in `object`.
    pub(super) fn member(&mut self, object: &mut InObject<'de>) -> Read<bool> {
        self.note_dropped();
        let opener = std::mem::replace(&mut object.opener, b',');
        let field = match self.plainly_written_field(opener, object.plan) {
            Some(field) => field,
            None => match self.any_member(opener, object)? {
                Member::Field(field) => field,
                Member::Other => return Ok(true),
                Member::None => return Ok(false),
            },
        };
        // A repeated field is left to the full check, which keeps the last.
        let is_new = object.seen & field.bit == 0;
        object.seen |= field.bit;
        (object.key, object.value) = (Cow::Borrowed(&*field.name), field.plan);
        self.confirm(is_new.then_some(true))
    }

    /// Keys are half of most bodies, and nearly all are known fields with no escape in them. Those
    /// are matched byte for byte, which spares decoding them.
    #[inline]
    fn plainly_written_field(&mut self, opener: u8, plan: &'de Objects) -> Option<&'de Field> {
        let mut rest = self.text.as_bytes().get(self.position()..)?.strip_prefix(&[opener])?;
        while let [b' ' | b'\n' | b'\r' | b'\t', after @ ..] = rest {
            rest = after;
        }
        let field = plan.starting(rest)?;
        self.resume(&rest[field.written.len()..]);
        Some(field)
    }

    /// Goes on with the end of the text, after a part that was read without jiter.
    #[inline]
    fn resume(&mut self, rest: &'de [u8]) {
        self.skipped = self.text.len() - rest.len();
        self.json =
            Jiter::with_tape(rest, std::mem::replace(&mut self.json, Jiter::new(rest)).into_tape());
    }

    #[inline(never)]
    fn any_member(&mut self, opener: u8, object: &mut InObject<'de>) -> Read<Member<'de>> {
        let plan = object.plan;
        match if opener == b'{' { self.json.known_object() } else { self.json.next_key() } {
            Ok(Some(key)) => match (plan.find(key), plan.others) {
                (Some(field), _) => Ok(Member::Field(field)),
                (None, Some((keys, values))) => {
                    (object.key, object.value) = (borrow_from(self.text, key), values);
                    let allowed = self.allows(keys, &object.key);
                    self.confirm(allowed.then_some(Member::Other))
                }
                (None, None) => Err(self.doubt()),
            },
            Ok(None) if plan.is_complete(object.seen) => {
                (object.ended, self.depth) = (true, self.depth - 1);
                Ok(Member::None)
            }
            _ => Err(self.doubt()),
        }
    }
}

/// jiter lends a string only for a moment, though one without escapes is a part of the text.
#[inline]
pub(in crate::json) fn borrow_from<'de>(text: &'de str, string: &str) -> Cow<'de, str> {
    let start = string.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    text.get(start..start.wrapping_add(string.len()))
        .map_or_else(|| Cow::Owned(string.to_owned()), Cow::Borrowed)
}
