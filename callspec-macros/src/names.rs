//! Names made from other names, and the little that macros can know about a type from its spelling.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{GenericArgument, PathArguments, PathSegment, Type};

/// `get_order` is called as `getOrder`.
pub fn wire_name(function: &Ident) -> String {
    function.unraw().to_string().to_lower_camel_case()
}

/// `UserExists` has the code `USER_EXISTS`.
pub fn error_code(name: &Ident) -> String {
    name.unraw().to_string().to_shouty_snake_case()
}

/// `get_order` and `Route` give `GetOrderRoute`. An editor jumps from it to the function, and lints
/// take it for generated code.
pub fn generated(function: &Ident, suffix: &str) -> Ident {
    let name = function.unraw().to_string().to_upper_camel_case() + suffix;
    // `_2fa` would otherwise start with a digit.
    let name = if name.starts_with(char::is_uppercase) { name } else { format!("_{name}") };
    Ident::new(&name, Span::call_site().located_at(function.span()))
}

/// A local variable of generated code, which cannot hide a function of the user's.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Looks through parentheses, and through the invisible ones that `macro_rules!` adds.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

/// The `T` of a type that is written `Wrapper<T>`, under any path.
pub fn inside<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == wrapper)?;
    match &segment.arguments {
        PathArguments::AngleBracketed(list) if list.args.len() == 1 => match &list.args[0] {
            GenericArgument::Type(ty) => Some(ty),
            _ => None,
        },
        _ => None,
    }
}

/// The narrowest token that stands for a type.
pub fn type_span(ty: &Type) -> Span {
    last_segment(ty).map_or_else(|| syn::spanned::Spanned::span(ty), |segment| segment.ident.span())
}

/// The first of these words, at any depth.
pub fn find_word(tokens: TokenStream, words: &[&str]) -> Option<Ident> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(word) if words.iter().any(|wanted| word == wanted) => Some(word),
        TokenTree::Group(group) => find_word(group.stream(), words),
        _ => None,
    })
}

/// The same delimiters in the same place, around other tokens.
pub fn regroup(old: &Group, tokens: TokenStream) -> TokenTree {
    let mut group = Group::new(old.delimiter(), tokens);
    group.set_span(old.span());
    group.into()
}
