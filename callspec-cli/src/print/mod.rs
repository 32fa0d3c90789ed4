//! What the generators of all languages share. The reply tables are in [`callspec::code`].

mod forms;
mod scope;

use callspec::code::{NETWORK_ERROR, UNKNOWN_ERROR, VALIDATION_ERROR};
pub use forms::{Forms, Refer};
pub use scope::{Scope, camel, pascal};

/// The failures whose data a client makes, with what each means.
pub const MADE_BY_CLIENT: [(&str, &str); 3] = [
    (
        VALIDATION_ERROR,
        "The input is invalid. `data` maps the path of each bad field to a message.",
    ),
    (NETWORK_ERROR, "No complete response came, or the call was aborted. The status is 0."),
    (
        UNKNOWN_ERROR,
        "The response is outside the contract. `data` is for operators, not for display.",
    ),
];

/// Control characters, other line ends, and the marks that change the direction of text.
pub fn is_hidden(c: char) -> bool {
    c != '\n' && c.is_control()
        || matches!(c, '\u{61C}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
