//! The manual. Start with [`errors`] and [`routes`].

#![allow(rustdoc::broken_intra_doc_links, reason = "in these pages, brackets are only brackets")]

macro_rules! pages {
    ($($page:ident)*) => {
        $(#[doc = callspec_macros::manual_page!($page)] pub mod $page {})*
    };
}

pages! {
    errors routes auth headers wrappers rest streams files validation edge testing
    documents explorer clients rust typescript tanstack_query python cli mcp
    production migration performance expansion architecture
}
