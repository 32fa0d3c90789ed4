//! Telling which variant of an enum an object is, before it is read.

use jiter::{Jiter, Peek};
use serde_json::json;

use super::cursor::borrow_from;
use super::plan::{Bits, Field, Objects, Plan};

/// The only variant that the object at the start of `text` can be.
#[inline]
pub(super) fn find<'a>(variants: &'a [Objects], plans: &[Plan], text: &str) -> Option<&'a Objects> {
    let opens =
        |variant: &&Objects| variant.opening.as_ref().is_some_and(|it| text.starts_with(&**it));
    variants.iter().find(opens).or_else(|| look_ahead(variants, plans, text))
}

/// How each variant starts when its tag comes first, as in `{"kind":"click"` or `{"Click":`. A text
/// is taken only if looking ahead through it would find that variant too.
pub(super) fn openings(variants: &[Objects], plans: &[Plan]) -> Vec<Option<Box<str>>> {
    let opening = |variant: &Objects| {
        let key = |field: &Field| format!("{{{}:", json!(field.name));
        let with_tag = |field: &Field| match &plans[field.plan].string.as_ref()?.choices[..] {
            [tag] => Some(format!("{}{}", key(field), json!(tag))),
            _ => None,
        };
        let settles = |text: &str| {
            look_ahead(variants, plans, text).is_some_and(|found| std::ptr::eq(found, variant))
        };
        let fields = || variant.fields.iter();
        // A tag says more than a key that the variant merely may have. A number rules nothing out.
        let by_tag = fields().filter_map(with_tag).find(|text| settles(text));
        let by_key = || fields().map(key).find(|text| settles(&format!("{text}0")));
        by_tag.or_else(by_key).map(Box::from)
    };
    variants.iter().map(opening).collect()
}

/// Reads on until the keys and tags have ruled out every variant but one. Only what is sure to
/// fail is ruled out, so a variant that is then confirmed is the only one that fits.
fn look_ahead<'a>(variants: &'a [Objects], plans: &[Plan], text: &str) -> Option<&'a Objects> {
    let mut ahead = Jiter::new(text.as_bytes());
    let mut left =
        Remaining { variants, bits: Bits::MAX.checked_shr(Bits::BITS - variants.len() as u32)? };
    let mut keys = Vec::new();
    let mut next = ahead.known_object().ok()?.map(|key| borrow_from(text, key));
    while let Some(key) = next {
        let peek = ahead.peek().ok()?;
        let value = if peek == Peek::String { Some(ahead.known_str().ok()?) } else { None };
        // A variant that takes the key for any other would not notice it come again with a new value.
        let mut is_final = true;
        left.retain(|variant| {
            let is_field = variant.find(&key).is_some();
            is_final &= is_field || variant.others.is_none();
            is_field || variant.others.is_some()
        });
        if let Some(value) = value.filter(|_| is_final) {
            let tag = |variant: &Objects| plans[variant.find(&key)?.plan].string.as_ref();
            left.retain(|variant| tag(variant).is_none_or(|tag| tag.may_be(value)));
        }
        if left.bits.count_ones() <= 1 {
            return left.only();
        }
        if value.is_none() {
            ahead.known_skip(peek).ok()?;
        }
        keys.push(key);
        next = ahead.next_key().ok()?.map(|key| borrow_from(text, key));
    }
    left.retain(|variant| {
        let seen =
            keys.iter().filter_map(|key| variant.find(key)).fold(0, |seen, field| seen | field.bit);
        seen & variant.required == variant.required
    });
    left.only()
}

struct Remaining<'a> {
    variants: &'a [Objects],
    bits: Bits,
}

impl<'a> Remaining<'a> {
    fn retain(&mut self, mut keep: impl FnMut(&Objects) -> bool) {
        let mut bit = 1;
        for variant in self.variants {
            if self.bits & bit != 0 && !keep(variant) {
                self.bits ^= bit;
            }
            bit <<= 1;
        }
    }

    fn only(&self) -> Option<&'a Objects> {
        self.bits.is_power_of_two().then(|| &self.variants[self.bits.trailing_zeros() as usize])
    }
}
