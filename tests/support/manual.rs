//! Makes the code in the manual into doctests.

macro_rules! pages {
    ($($module:ident $file:literal)*) => {
        $(#[doc = include_str!(concat!("../../docs/", $file))] mod $module {})*
    };
}

pages! {
    readme "../README.md"
    auth "auth.md"
    clients "clients.md"
    documents "documents.md"
    edge "edge.md"
    errors "errors.md"
    expansion "expansion.md"
    mcp "mcp.md"
    production "production.md"
    routes "routes.md"
    testing "testing.md"
    validation "validation.md"
}
