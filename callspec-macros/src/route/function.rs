//! A function whose body stays unparsed, so that editors keep working on half-typed code.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Signature, Token, Visibility};

pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
        if !(input.peek(Token![fn]) || input.peek2(Token![fn]) || input.peek3(Token![fn])) {
            return Err(input.error("`#[route]` goes on a function; for a module, use `#[group]`"));
        }
        let sig: Signature = input.parse()?;
        match input.parse()? {
            TokenTree::Group(body)
                if matches!(body.delimiter(), Delimiter::Brace | Delimiter::None) =>
            {
                Ok(Self { attrs, vis, sig, body: body.into_token_stream() })
            }
            _ => Err(syn::Error::new_spanned(sig.ident, "a route needs a body")),
        }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attrs);
        self.vis.to_tokens(tokens);
        self.sig.to_tokens(tokens);
        self.body.to_tokens(tokens);
    }
}
