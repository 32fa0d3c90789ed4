//! A number as it was written, which no float has rounded.

use std::cmp::Ordering;

use serde_json::Number;

/// More digits than any integer type has.
const MAX_INTEGER_DIGITS: i64 = 40;

/// `-12.50` has the digits `125` and its point at 2. `0.05` has the digit `5` and its point at -1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    is_negative: bool,
    /// With no zero at either end, so that equal numbers are equal here. Zero has none.
    digits: String,
    point: i64,
}

impl Decimal {
    /// Takes JSON's numbers, and also `+1`, `.5` and `1_000`, as decimal types do.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let is_negative = mantissa.starts_with('-');
        let mantissa = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa).replace('_', "");
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        let all = [whole, fraction].concat();
        if !is_digits(&all) || !is_digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent)) {
            return None;
        }
        let beyond = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
        let exponent = i64::from(exponent.parse().unwrap_or(beyond));

        let significant = all.trim_start_matches('0');
        let point = significant.len() as i64 - fraction.len() as i64 + exponent;
        Some(match significant.trim_end_matches('0') {
            "" => Self { is_negative: false, digits: String::new(), point: 0 },
            digits => Self { is_negative, digits: digits.to_owned(), point },
        })
    }

    pub(crate) fn of(number: &Number) -> Self {
        Self::parse(&number.to_string()).expect("a JSON number is a decimal")
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.last_place() >= 0
    }

    /// How many digits it has when it is written without an exponent.
    pub(crate) fn width(&self) -> i64 {
        self.point.max(0) - self.last_place().min(0)
    }

    /// `30` for `30.0` or `3e1`. `None` for a fraction, or if no integer type could hold it.
    pub(crate) fn as_integer(&self) -> Option<String> {
        if !self.is_whole() || self.point > MAX_INTEGER_DIGITS {
            return None;
        }
        let sign = if self.is_negative { "-" } else { "" };
        Some(format!("{sign}{:0<width$}", self.digits, width = self.point.max(1) as usize))
    }

    /// `step` comes from a schema, so its digits fit in 64 bits.
    pub(crate) fn is_multiple_of(&self, step: &Self) -> bool {
        let Ok(divisor) = step.digits.parse::<u64>() else { return false };
        let zeros = self.last_place() - step.last_place();
        // Past 64 zeros, another adds no factor that the divisor could need.
        let zeros_written = std::iter::repeat_n(b'0', zeros.clamp(0, 64) as usize);
        let remainder = self.digits.bytes().chain(zeros_written).fold(0, |remainder, digit| {
            (remainder * 10 + u128::from(digit - b'0')) % u128::from(divisor)
        });
        self.digits.is_empty() || zeros >= 0 && remainder == 0
    }

    /// One text for all the ways to write this number.
    pub(super) fn canonical(&self) -> String {
        let sign = if self.is_negative { "-" } else { "" };
        self.as_integer().unwrap_or_else(|| format!("{sign}0.{}e{}", self.digits, self.point))
    }

    /// The power of ten of the last digit.
    fn last_place(&self) -> i64 {
        self.point - self.digits.len() as i64
    }

    fn magnitude(&self) -> (bool, i64, &str) {
        (!self.digits.is_empty(), self.point, &self.digits)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.is_negative, other.is_negative) {
            (false, false) => self.magnitude().cmp(&other.magnitude()),
            (true, true) => other.magnitude().cmp(&self.magnitude()),
            (this, other) => other.cmp(&this),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    fn decimal(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn numbers_compare_exactly() {
        let rising =
            "-1e99999999999 -10 -9.5 -1e-400 0 1e-400 0.05 .5 1 1.00000000000000000001 1_0";
        assert!(rising.split(' ').map(decimal).is_sorted_by(|left, right| left < right));
        assert_eq!(decimal("-0.0"), decimal("0e5"));
        assert_eq!(decimal("012.50"), decimal("+125E-1"));
        assert!(
            ["", "-", ".", "1e", "1.2.3", "a", "--1"].map(Decimal::parse) == [const { None }; 7]
        );
    }

    #[test]
    fn only_a_whole_number_becomes_an_integer() {
        let texts = ["3e1", "-0.0", "-9007199254740993.0", "30.000000000000000001", "1e41"];
        let integers = texts.map(|text| decimal(text).as_integer().unwrap_or_default());
        assert_eq!(integers, ["30", "0", "-9007199254740993", "", ""]);
    }

    #[test]
    fn multiples_are_exact() {
        let is_multiple = |value, step| decimal(value).is_multiple_of(&decimal(step));
        assert!(is_multiple("19.99", "0.01") && is_multiple("0", "50") && is_multiple("1e99", "8"));
        assert!(
            !is_multiple("19.991", "0.01") && !is_multiple("25", "50") && !is_multiple("1e99", "3")
        );
    }
}
