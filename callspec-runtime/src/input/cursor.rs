//! Pulling values out of JSON text, and confirming each by its plan before serde sees it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use jiter::{Jiter, NumberAny, NumberInt, Peek};
use jsonschema::json::{JsonText, NodeIdentity};
use serde_json::Value;

use super::messages;
use super::misread::Misread;
use super::plan::{self, Arrays, Bits, Id, Objects, Plan, Plans, Strings};
use super::validator::Scratch;

pub(super) type Read<T> = Result<T, Misread>;

/// serde_json's limit, which the full check shares.
const MAX_DEPTH: usize = 127;

pub(super) struct Cursor<'de> {
    text: &'de str,
    json: Jiter<'de>,
    plans: &'de [Plan],
    depth: usize,
    /// Something could not be confirmed. It stays set even if a `Deserialize` drops the error.
    doubt: bool,
    scratch: Scratch,
    /// Values to replace with one that no type accepts. See [`swallowed`](super::swallowed).
    pub(super) spoiled: Option<&'de HashSet<NodeIdentity>>,
}

pub(super) enum Number {
    Unsigned(u64),
    Negative(i64),
    Float(f64),
}

/// How far an array has been read.
pub(super) struct InArray<'de> {
    plan: &'de Arrays,
    start: usize,
    pub(super) read: usize,
    pub(super) ended: bool,
}

/// How far an object has been read.
pub(super) struct InObject<'de> {
    plan: &'de Objects,
    seen: Bits,
    started: bool,
    pub(super) ended: bool,
    pub(super) key: Cow<'de, str>,
    pub(super) value: Id,
}

impl<'de> Cursor<'de> {
    pub(super) fn new(text: &'de str, plans: &'de Plans) -> Self {
        let json = Jiter::new(text.as_bytes());
        Self {
            text,
            json,
            plans: &plans.all,
            depth: 0,
            doubt: false,
            scratch: Scratch::default(),
            spoiled: None,
        }
    }

    /// For text that is read with the plan `ANY`.
    pub(super) fn unchecked(text: &'de str) -> Self {
        static NONE: LazyLock<Plans> = LazyLock::new(|| Plans::new(&Value::Bool(true)));
        Self::new(text, &NONE)
    }

    pub(super) fn length(&self) -> usize {
        self.text.len()
    }

    /// Fails unless all the text was read and confirmed.
    pub(super) fn finish(&mut self) -> Read<()> {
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
        Misread::new(messages::INVALID)
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Read<Peek> {
        let peek = self.json.peek().ok();
        self.confirm(peek)
    }

    /// Where the value starts that [`peek`](Self::peek) has just seen.
    pub(super) fn position(&self) -> usize {
        self.json.current_index()
    }

    pub(super) fn text_since(&self, start: usize) -> &'de str {
        &self.text[start..self.position()]
    }

    #[inline]
    pub(super) fn is_spoiled(&self) -> bool {
        self.spoiled.is_some_and(|spoiled| {
            spoiled.contains(&NodeIdentity::new(self.text.as_ptr().addr() + self.position()))
        })
    }

    #[cold]
    pub(super) fn skip_spoiled(&mut self) -> Read<()> {
        let skipped = self.json.next_skip().ok();
        self.confirm(skipped)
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
        let string = self
            .json
            .peek()
            .ok()
            .filter(|peek| *peek == Peek::String)
            .and_then(|_| self.json.known_str().ok());
        let string = string
            .map(|string| borrow_from(self.text, string))
            .filter(|string| self.allows(plan, string));
        self.confirm(string)
    }

    #[inline]
    fn allows(&mut self, plan: Id, text: &str) -> bool {
        let Some(Strings { length, choices, format, rest }) = &self.plans[plan].string else {
            return false;
        };
        // A character has one to four bytes, which settles most lengths without counting.
        let surely_fits = text.len().div_ceil(4) >= *length.start() && text.len() <= *length.end();
        (surely_fits || length.contains(&text.chars().count()))
            && (choices.is_empty() || is_among(choices, text))
            && format.is_none_or(|is_valid| is_valid(text))
            && rest.as_ref().is_none_or(|rest| rest.accepts_text(text, &mut self.scratch))
    }

    /// Steps into the container that starts with this byte.
    fn enter(&mut self, container: Peek) -> Read<()> {
        let entered = self.peek()? == container && self.depth < MAX_DEPTH;
        self.depth += 1;
        self.confirm(entered.then_some(()))
    }

    pub(super) fn array(&mut self, plan: Id) -> Read<InArray<'de>> {
        self.enter(Peek::Array)?;
        Ok(InArray {
            plan: self.confirm(self.plans[plan].array.as_ref())?,
            start: self.position(),
            read: 0,
            ended: false,
        })
    }

    /// Steps to the next element, and gives its plan.
    pub(super) fn element(&mut self, array: &mut InArray<'de>) -> Read<Option<Id>> {
        let Arrays { length, prefix, items, unique } = array.plan;
        match if array.read == 0 { self.json.known_array() } else { self.json.array_step() } {
            Ok(Some(_)) if array.read < *length.end() => {
                array.read += 1;
                Ok(Some(*prefix.get(array.read - 1).unwrap_or(items)))
            }
            Ok(None) if array.read >= *length.start() => {
                (array.ended, self.depth) = (true, self.depth - 1);
                let whole = || JsonText::parse(self.json.slice_to_current(array.start));
                let is_set = unique.as_ref().is_none_or(|unique| {
                    array.read < 2 || whole().is_ok_and(|whole| unique.accepts(whole.root()))
                });
                self.confirm(is_set.then_some(None))
            }
            _ => Err(self.doubt()),
        }
    }

    pub(super) fn object(&mut self, plan: Id) -> Read<InObject<'de>> {
        self.enter(Peek::Object)?;
        let plan = match &self.plans[plan].objects[..] {
            [only] => Some(only),
            variants => self.variant(variants),
        };
        Ok(InObject {
            plan: self.confirm(plan)?,
            seen: 0,
            started: false,
            ended: false,
            key: Cow::Borrowed(""),
            value: plan::ANY,
        })
    }

    /// Steps to the next member, and leaves its key and its value's plan in `object`.
    pub(super) fn member(&mut self, object: &mut InObject<'de>) -> Read<bool> {
        let is_first = !std::mem::replace(&mut object.started, true);
        let (plan, Ok(key)) =
            (object.plan, if is_first { self.json.known_object() } else { self.json.next_key() })
        else {
            return Err(self.doubt());
        };
        let Some(key) = key else {
            (object.ended, self.depth) = (true, self.depth - 1);
            return self.confirm((object.seen & plan.required == plan.required).then_some(false));
        };
        match (plan.find(key), plan.others) {
            // A repeated field is left to the full check, which keeps the last.
            (Some(index), _) if object.seen & (1 << index) == 0 => {
                object.seen |= 1 << index;
                (object.key, object.value) =
                    (Cow::Borrowed(&*plan.fields[index].name), plan.fields[index].plan);
                Ok(true)
            }
            (None, Some((keys, values))) => {
                (object.key, object.value) = (borrow_from(self.text, key), values);
                let allowed = self.allows(keys, &object.key);
                self.confirm(allowed.then_some(true))
            }
            _ => Err(self.doubt()),
        }
    }

    /// Looks ahead until the keys and tags have ruled out every variant but one.
    fn variant(&self, variants: &'de [Objects]) -> Option<&'de Objects> {
        let mut left = Bits::MAX.checked_shr(Bits::BITS - variants.len() as u32)?;
        let rule_out = |left: &mut Bits, is_out: &dyn Fn(&Objects) -> bool| {
            variants.iter().enumerate().for_each(|(index, variant)| {
                *left &= !(Bits::from(*left >> index & 1 == 1 && is_out(variant)) << index)
            });
        };
        let (mut ahead, mut keys) = (self.json.clone(), Vec::new());
        let mut next = ahead.known_object().ok()?.map(|key| borrow_from(self.text, key));
        while let Some(key) = next {
            let peek = ahead.peek().ok()?;
            let text = if peek == Peek::String { Some(ahead.known_str().ok()?) } else { None };
            rule_out(&mut left, &|variant| match variant.find(&key) {
                None => variant.others.is_none(),
                Some(index) => (text.zip(self.plans[variant.fields[index].plan].string.as_ref()))
                    .is_some_and(|(text, tag)| {
                        !tag.choices.is_empty() && !is_among(&tag.choices, text)
                    }),
            });
            if left.count_ones() <= 1 {
                return variants.get(left.trailing_zeros() as usize);
            }
            if text.is_none() {
                ahead.known_skip(peek).ok()?;
            }
            keys.push(key);
            next = ahead.next_key().ok()?.map(|key| borrow_from(self.text, key));
        }
        rule_out(&mut left, &|variant| {
            let seen = keys
                .iter()
                .filter_map(|key| variant.find(key))
                .fold(0, |seen: Bits, index| seen | 1 << index);
            seen & variant.required != variant.required
        });
        variants.get(left.trailing_zeros() as usize).filter(|_| left.count_ones() == 1)
    }
}

impl Objects {
    #[inline]
    fn find(&self, key: &str) -> Option<usize> {
        let sketch = plan::sketch(key);
        self.fields.iter().position(|field| field.sketch == sketch && *field.name == *key)
    }
}

fn is_among(sorted: &[String], text: &str) -> bool {
    match sorted {
        [only] => only == text,
        _ => sorted.binary_search_by(|choice| choice.as_str().cmp(text)).is_ok(),
    }
}

/// jiter lends a string only for a moment, though one without escapes is a part of the text.
#[inline]
fn borrow_from<'de>(text: &'de str, string: &str) -> Cow<'de, str> {
    let start = string.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    text.get(start..start.wrapping_add(string.len()))
        .map_or_else(|| Cow::Owned(string.to_owned()), Cow::Borrowed)
}
