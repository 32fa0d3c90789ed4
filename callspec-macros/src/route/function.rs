//! A function whose body stays unparsed, so that editors keep working on half-typed code.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Signature, Token, Visibility, parse_quote};

use crate::mistakes::Mistakes;
use crate::names::find_word;

pub struct Function {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub sig: Signature,
    pub body: TokenStream,
}

impl Function {
    /// syn copies every token that it is given, so the body is taken off first.
    pub fn parse(item: TokenStream) -> syn::Result<Self> {
        let mut head: Vec<TokenTree> = item.into_iter().collect();
        let last = head.pop();
        let function = |input: ParseStream<'_>| {
            let (attrs, vis) = (input.call(Attribute::parse_outer)?, input.parse()?);
            if !(input.peek(Token![fn]) || input.peek2(Token![fn]) || input.peek3(Token![fn])) {
                return Err(
                    input.error("`#[route]` goes on a function; for a module, use `#[group]`")
                );
            }
            let sig: Signature = input.parse()?;
            match last {
                Some(TokenTree::Group(body))
                    if matches!(body.delimiter(), Delimiter::Brace | Delimiter::None) =>
                {
                    Ok(Self { attrs, vis, sig, body: without_last_dot(body) })
                }
                _ => Err(syn::Error::new_spanned(sig.ident, "a route needs a body")),
            }
        };
        function.parse2(head.into_iter().collect())
    }

    /// For a body that was written for another return type, or for other errors. The latest mistake
    /// goes into the return type, as `[(); compile_error!("..")]`. The compiler reports nothing more
    /// about a type with an error in it, in the body or in a caller.
    pub fn return_mistake(&mut self, mistakes: &mut Mistakes) {
        if let Some(mistake) = mistakes.pop() {
            self.sig.output = parse_quote!(-> [(); #mistake]);
        }
    }

    /// What shows that this is in an `impl`, as far as a macro can tell.
    pub fn mention_of_self(&self) -> Option<Ident> {
        let receiver = self.sig.receiver().map(|receiver| receiver.self_token.into());
        receiver.or_else(|| find_word(self.sig.to_token_stream(), &["Self"]))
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

/// The compiler has already reported a body that ends in `input.`, and would go on to report that
/// `input` is not a `Result`.
fn without_last_dot(body: Group) -> TokenStream {
    let mut tokens: Vec<TokenTree> = body.stream().into_iter().collect();
    let is_dot = |token: &TokenTree| matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.');
    match &tokens[..] {
        [.., before, last] if is_dot(last) && !is_dot(before) => {
            tokens.pop();
            quote_spanned!(body.span()=> { #(#tokens)*; ::core::unreachable!() })
        }
        _ => body.into_token_stream(),
    }
}
