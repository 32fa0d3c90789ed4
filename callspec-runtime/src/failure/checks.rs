//! Rules that generated code checks in constants, where codes from other crates can be seen.

use super::ErrorCode;
use super::err::BUILTINS;
use crate::code::CLIENT_ONLY;

/// Refuses a builtin or client-only code.
#[track_caller]
pub const fn check_not_reserved(code: &str) {
    let mut index = 0;
    while index < CLIENT_ONLY.len() {
        if same(code, CLIENT_ONLY[index]) {
            refuse(code, "` is made by clients only: rename this error, or give it another `code`");
        }
        index += 1;
    }
    if contains(BUILTINS, code) {
        refuse(code, "` is built in: use `callspec::err`, or give this error another `code`");
    }
}

/// Refuses a member that shares a code with one listed before it.
#[track_caller]
pub const fn check_distinct(members: &[&[ErrorCode]], member: usize) {
    let mut index = 0;
    while index < members[member].len() {
        let code = members[member][index].code;
        let mut earlier = 0;
        while earlier < member {
            if contains(members[earlier], code) {
                refuse(code, "` is declared twice here: drop one error, or give it another `code`");
            }
            earlier += 1;
        }
        index += 1;
    }
}

pub(crate) const fn contains(codes: &[ErrorCode], code: &str) -> bool {
    let mut index = 0;
    while index < codes.len() {
        if same(codes[index].code, code) {
            return true;
        }
        index += 1;
    }
    false
}

const fn same(left: &str, right: &str) -> bool {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    if left.len() != right.len() {
        return false;
    }
    // Codes of one set tend to share their start, so they differ soonest from the end.
    let mut index = left.len();
    while index > 0 && left[index - 1] == right[index - 1] {
        index -= 1;
    }
    index == 0
}

/// A panic in a constant cannot format, so the message is joined by hand.
#[track_caller]
const fn refuse(code: &str, advice: &str) -> ! {
    let mut buffer = [b'`'; 256];
    let length = 1 + code.len() + advice.len();
    let (message, _) = buffer.split_at_mut(length);
    let (name, rest) = message.split_at_mut(1).1.split_at_mut(code.len());
    name.copy_from_slice(code.as_bytes());
    rest.copy_from_slice(advice.as_bytes());
    match str::from_utf8(message) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
