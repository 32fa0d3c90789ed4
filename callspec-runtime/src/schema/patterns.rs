//! Making sure that a pattern means the same to the server, to its author and to JavaScript.
//!
//! JSON Schema's patterns are ECMA-262's, and the server reads them so. An author who knows the
//! `regex` crate may write `[[:alpha:]]`, which there is one of `[:alph`, and then a `]`.

use regex_syntax::ast::ErrorKind::{UnsupportedBackreference, UnsupportedLookAround};
use regex_syntax::ast::{self, ClassSetBinaryOp, ClassSetItem, Literal, LiteralKind, Visitor};

/// The error says what to write instead.
pub(super) fn check(pattern: &str) -> Result<(), String> {
    let parsed = match ast::parse::Parser::new().parse(pattern) {
        Ok(parsed) => parsed,
        Err(error) if matches!(error.kind(), UnsupportedLookAround | UnsupportedBackreference) => {
            return Err(format!(
                "the pattern `{pattern}` cannot be used: patterns run in linear time, so they cannot \
                 look around or refer back"
            ));
        }
        // What the `regex` crate cannot read has only one meaning.
        Err(_) => return Ok(()),
    };
    ast::visit(&parsed, Differences).map_err(|fix| {
        format!("the pattern `{pattern}` means one thing in Rust and another in JSON Schema: {fix}")
    })
}

struct Differences;

impl Visitor for Differences {
    type Output = ();
    type Err = &'static str;

    fn finish(self) -> Result<(), Self::Err> {
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        match item {
            ClassSetItem::Ascii(_) => Err("spell the class out, as `[A-Za-z]` for `[[:alpha:]]`"),
            ClassSetItem::Bracketed(_) => Err("write one class, and `\\[` for a bracket in it"),
            ClassSetItem::Literal(Literal { c: ']', kind: LiteralKind::Verbatim, .. }) => {
                Err("write `\\]` for a bracket in a class")
            }
            _ => Ok(()),
        }
    }

    fn visit_class_set_binary_op_pre(&mut self, _: &ClassSetBinaryOp) -> Result<(), Self::Err> {
        Err("list the characters of the class without `&&`, `--` or `~~`")
    }
}

/// Rust lets any mark be escaped. JavaScript's `u` flag refuses an escape that is not needed, as
/// in `\d\-\d`.
pub(super) fn without_needless_escapes(pattern: &str) -> String {
    let (mut plain, mut letters, mut in_class) = (String::new(), pattern.chars(), false);
    while let Some(letter) = letters.next() {
        let escaped = if letter == '\\' { letters.next() } else { None };
        match escaped {
            // In a class, Rust reads two `&` or `~` as an operator.
            Some(mark @ ('&' | '~')) if in_class => plain += &format!("\\x{:02X}", mark as u8),
            Some('-') if !in_class => plain.push('-'),
            Some(mark) if " !\"#%&',:;=@_`~".contains(mark) => plain.push(mark),
            Some(other) => plain.extend([letter, other]),
            None => {
                in_class = letter == '[' || in_class && letter != ']';
                plain.push(letter);
            }
        }
    }
    plain
}
