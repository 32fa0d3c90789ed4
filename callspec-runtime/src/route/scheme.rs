//! The ways in which a caller can send a credential.

/// Where a credential travels. [`Authenticate::SCHEMES`](crate::Authenticate::SCHEMES) lists those
/// that a caller may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `Authorization: Bearer ..`
    Bearer,
    /// The header of this name, as in `Scheme::Header("x-api-key")`.
    Header(&'static str),
    /// The cookie of this name. A call that it authenticates is refused if another site made it.
    Cookie(&'static str),
}
