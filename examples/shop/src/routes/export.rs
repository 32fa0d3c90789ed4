//! Orders as CSV.

use crate::model::{OrderLine, User};

/// Without the byte order mark, Excel does not read the file as UTF-8.
///
/// The customer's own text comes first. A spreadsheet that splits rows at `;` heeds quotes only at
/// the start of one, and would otherwise find a formula in `Ann;=1+1`.
const HEADING: &str = "\u{FEFF}customer,order,status,product,quantity,price\r\n";

pub(super) fn csv(user: &User, lines: &[OrderLine]) -> String {
    let customer = text(user.nickname.as_ref().unwrap_or(&user.email));
    let mut csv = HEADING.to_owned();
    for OrderLine { order_id, status, product, quantity, price_cents } in lines {
        let (status, product) = (status.as_str(), text(product));
        let price = format!("{}.{:02}", price_cents / 100, price_cents % 100);
        csv += &format!("{customer},{order_id},{status},{product},{quantity},{price}\r\n");
    }
    csv
}

/// A cell that stays text. Even in quotes, a spreadsheet runs `=1+1` and makes a number of `007`, so
/// whatever does not start with a letter gets an apostrophe before it.
fn text(text: &str) -> String {
    let mark = if text.starts_with(char::is_alphabetic) { "" } else { "'" };
    format!("\"{mark}{}\"", text.replace('"', "\"\""))
}
