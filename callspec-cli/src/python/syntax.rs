//! Small pieces of Python, laid out as `ruff format` leaves them. All text from a document passes
//! through here on its way out.

use std::collections::HashSet;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::nominal::Doc;

pub const INDENT: &str = "    ";
const WIDTH: usize = 88;

pub const KEYWORDS: &str = "and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try \
    while with yield";

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(is_xid_start)
        && text.chars().all(is_xid_continue)
        && KEYWORDS.split(' ').all(|keyword| keyword != text)
}

/// A string, in the quotes that need fewer escapes.
pub fn string(text: &str) -> String {
    let quote = if text.matches('"').count() > text.matches('\'').count() { '\'' } else { '"' };
    let escape = |c: char| match c {
        _ if c == quote || c == '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        ' '..='~' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        ..='\u{FFFF}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
}

/// Whole lines, or nothing for an empty `doc`.
pub fn docstring(doc: &Doc, indent: &str) -> String {
    let Some((first, rest)) = doc.0.split_first() else { return String::new() };
    let escape = |line: &str| line.replace('\\', "\\\\").replace("\"\"", "\"\\\"");
    // A quote beside the delimiter would become part of it.
    let lead = if first.starts_with('"') { " " } else { "" };
    let mut text = format!("{indent}\"\"\"{lead}{}", escape(first));
    if rest.is_empty() {
        return format!("{text}{}\"\"\"\n", if first.ends_with('"') { " " } else { "" });
    }
    let margins = rest.iter().filter_map(|line| line.find(|c| c != ' '));
    let margin = margins.min().unwrap_or_default();
    for line in rest {
        text.push('\n');
        if !line.is_empty() {
            text.extend([indent, &escape(&line[margin..])]);
        }
    }
    format!("{text}\n{indent}\"\"\"\n")
}

#[derive(Clone, Debug)]
pub enum Expr {
    Atom(String),
    /// Text that ends in an opening bracket, the items, and the closing bracket.
    Brackets(String, Vec<Expr>, char),
    Union(Vec<Expr>),
}

impl<T: Into<String>> From<T> for Expr {
    fn from(text: T) -> Self {
        Self::Atom(text.into())
    }
}

impl Expr {
    pub fn subscript(name: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::Brackets(format!("{name}["), Vec::from_iter(items), ']')
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Brackets(format!("{name}("), Vec::from_iter(arguments), ')')
    }

    pub fn dictionary(entries: impl IntoIterator<Item = String>) -> Self {
        Self::Brackets("{".to_owned(), entries.into_iter().map(Self::Atom).collect(), '}')
    }

    pub fn union(options: impl IntoIterator<Item = Self>) -> Self {
        let flat = options.into_iter().flat_map(|option| match option {
            Self::Union(inner) => inner,
            other => vec![other],
        });
        let mut flat: Vec<_> = flat.collect();
        if flat.len() == 1 { flat.remove(0) } else { Self::Union(flat) }
    }

    pub fn flat(&self) -> String {
        let join = |items: &[Self], gap| items.iter().map(Self::flat).collect::<Vec<_>>().join(gap);
        match self {
            Self::Atom(text) => text.clone(),
            Self::Brackets(open, items, close) => format!("{open}{}{close}", join(items, ", ")),
            Self::Union(options) => join(options, " | "),
        }
    }

    /// Whole lines, with text before and after the expression.
    ///
    /// A list that does not fit gets a line for each item, and a trailing comma, which tells the
    /// formatter to leave it so. One item in square brackets gets no comma: that would be a tuple.
    pub fn lines(&self, indent: &str, before: &str, after: &str) -> String {
        let line = format!("{indent}{before}{}{after}", self.flat());
        let inner = format!("{indent}{INDENT}");
        match self {
            Self::Brackets(open, items, close) if !fits(&line) => {
                let comma = if items.len() > 1 || *close != ']' { "," } else { "" };
                let items: String = items.iter().map(|it| it.lines(&inner, "", comma)).collect();
                format!("{indent}{before}{open}\n{items}{indent}{close}{after}\n")
            }
            Self::Union(options) if !fits(&line) => {
                let last = options.len() - 1;
                let option = |(at, option): (usize, &Self)| {
                    let before = if at == 0 { before } else { "| " };
                    option.lines(indent, before, if at == last { after } else { "" })
                };
                options.iter().enumerate().map(option).collect()
            }
            _ => line + "\n",
        }
    }

    /// As [`lines`](Self::lines), outside any brackets.
    pub fn statement(&self, indent: &str, before: &str, after: &str) -> String {
        let line = format!("{indent}{before}{}{after}", self.flat());
        let can_open = |open: &str| fits(&format!("{indent}{before}{open}"));
        match self {
            _ if fits(&line) => line + "\n",
            Self::Brackets(open, items, _) if items.len() > 1 && can_open(open) => {
                self.lines(indent, before, after)
            }
            Self::Union(_) if before.ends_with("= ") && can_open("(") => {
                let options = self.lines(&format!("{indent}{INDENT}"), "", "");
                format!("{indent}{before}(\n{options}{indent}){after}\n")
            }
            // Formatters differ on where to break these, and it would not make them clearer.
            _ => line + "  # fmt: skip\n",
        }
    }
}

fn fits(line: &str) -> bool {
    // From here on, most letters take two columns.
    const WIDE: char = '\u{2E80}';
    line.chars().map(|c| if c < WIDE { 1 } else { 2 }).sum::<usize>() <= WIDTH
}

/// The classes and statements after the fixed part, with the blank lines that ruff wants between them.
#[derive(Debug, Default)]
pub struct Module {
    pub text: String,
    /// The imported names that the statements use.
    pub imports: HashSet<&'static str>,
    ends_in_statement: bool,
}

impl Module {
    pub fn class(&mut self, lines: &str) {
        self.text.extend(["\n\n", lines]);
        self.ends_in_statement = false;
    }

    pub fn statements(&mut self, lines: &str) {
        self.text.extend([if self.ends_in_statement { "\n" } else { "\n\n" }, lines]);
        self.ends_in_statement = true;
    }
}

/// A class, with a blank line between the parts of its body.
pub fn class(head: &str, base: &str, doc: &Doc, parts: &[String]) -> String {
    let doc = docstring(doc, INDENT);
    let parts = [&doc].into_iter().chain(parts).filter(|part| !part.is_empty());
    let body = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
    let body = if body.is_empty() { format!("{INDENT}pass\n") } else { body };
    Expr::call(&format!("class {head}"), [base.into()]).lines("", "", ":") + &body
}
