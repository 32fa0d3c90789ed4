//! The list of changes, as text and as JSON.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Breaking,
    Safe,
}

impl Severity {
    pub fn breaking_if(breaks: bool) -> Self {
        if breaks { Self::Breaking } else { Self::Safe }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    pub severity: Severity,
    /// `None` for a change to the exports.
    pub route: Option<String>,
    /// Such as `input.items[].quantity`. Empty for a route as a whole.
    pub path: String,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Report {
    breaking: usize,
    safe: usize,
    changes: Vec<Change>,
}

impl Report {
    pub fn new(mut changes: Vec<Change>) -> Self {
        changes.sort();
        changes.dedup();
        let breaking = changes.partition_point(|change| change.severity == Severity::Breaking);
        Self { breaking, safe: changes.len() - breaking, changes }
    }

    pub fn is_breaking(&self) -> bool {
        self.breaking > 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.changes.is_empty() {
            return f.write_str("No changes.");
        }
        for change in &self.changes {
            let severity = match change.severity {
                Severity::Breaking => "breaking",
                Severity::Safe => "safe",
            };
            let place = format!("{} {}", change.route.as_deref().unwrap_or(""), change.path);
            // A name from a document must not be able to forge a line, or to steer the terminal.
            let line = format!("{}: {}", place.trim(), change.message);
            writeln!(f, "{severity:8}  {}", line.replace(char::is_control, "\u{fffd}"))?;
        }
        write!(f, "\n{} breaking, {} safe.", self.breaking, self.safe)
    }
}
