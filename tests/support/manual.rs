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
    explorer "explorer.md"
    files "files.md"
    headers "headers.md"
    mcp "mcp.md"
    migration "migration.md"
    production "production.md"
    rest "rest.md"
    routes "routes.md"
    streams "streams.md"
    testing "testing.md"
    validation "validation.md"
    wrappers "wrappers.md"
}
