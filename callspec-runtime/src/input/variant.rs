//! Telling which variant of an enum an object is, before it is read.

use jiter::{Jiter, Peek};

use super::cursor::borrow_from;
use super::plan::{Bits, Objects, Plan};

/// Looks ahead until the keys and tags have ruled out every variant but one. Only what is sure to
/// fail is ruled out, so a variant that is then confirmed is the only one that fits.
pub(super) fn find<'a>(
    variants: &'a [Objects],
    plans: &[Plan],
    text: &str,
    mut ahead: Jiter<'_>,
) -> Option<&'a Objects> {
    let mut left =
        Remaining { variants, bits: Bits::MAX.checked_shr(Bits::BITS - variants.len() as u32)? };
    let mut keys = Vec::new();
    let mut next = ahead.known_object().ok()?.map(|key| borrow_from(text, key));
    while let Some(key) = next {
        let peek = ahead.peek().ok()?;
        let value = if peek == Peek::String { Some(ahead.known_str().ok()?) } else { None };
        left.retain(|variant| match variant.find(&key) {
            None => variant.others.is_some(),
            Some(field) => value
                .zip(plans[field.plan].string.as_ref())
                .is_none_or(|(value, tag)| tag.may_be(value)),
        });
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
    fn retain(&mut self, keep: impl Fn(&Objects) -> bool) {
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
