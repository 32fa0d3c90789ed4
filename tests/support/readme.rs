//! The README, which tests hold to what it says.

/// All of it.
pub const README: &str = include_str!("../../README.md");

/// Its first code block in this language.
pub fn block(language: &str) -> &'static str {
    let from_block = README.split(&format!("```{language}\n")).nth(1);
    from_block.and_then(|rest| rest.split("```").next()).expect("the README has such a block")
}
