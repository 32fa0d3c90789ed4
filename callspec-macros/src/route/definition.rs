//! Emitting the `RouteDef` of a route: all about it but its behaviour.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, LitStr, Meta, Type};

use super::expand::generated_at;
use super::model::Route;
use super::options::Tool;
use crate::attrs;
use crate::names::type_span;

/// It names only the fields that differ from the default.
pub fn definition(route: &Route) -> TokenStream {
    let Route { name, output, options, function, .. } = route;
    let (path, codes) = (format!("::{}", function.sig.ident), options.declared.codes());
    let access = route.caller().map(|(_, required)| {
        if required { quote!(_cs::Access::Required) } else { quote!(_cs::Access::Optional) }
    });
    let headers = route.guards().map(|guard| {
        quote_spanned!(generated_at(guard)=> { use _cs::Unknown as _; _cs::Probe::<#guard, ()>::HEADERS })
    });
    let files = route
        .files()
        .map(|(part, count)| quote!(_cs::FilePart { name: #part, count: _cs::FileCount::#count }));
    let rest = options.rest.first().map(|rest| {
        let (method, path) = (rest.method.to_string().to_uppercase(), &rest.path);
        let status = Literal::u16_unsuffixed(route.status);
        quote!(_cs::Rest { method: #method, path: #path, status: #status })
    });
    let fields = [
        ("doc", attrs::doc(&function.attrs)),
        ("tags", list(&options.tags)),
        ("access", access),
        (
            "schemes",
            route.caller().map(|(user, _)| quote!(<#user as _cs::Authenticate<__S>>::SCHEMES)),
        ),
        ("scope", (options.private == Some(true)).then(|| quote!(_cs::Scope::Private))),
        ("input", route.input().map(|input| quote!(<#input as _cs::Input>::TYPE))),
        ("headers", list(headers)),
        ("files", list(files)),
        ("events", some(route.events().map(|event| quote!(<#event as _cs::Event>::SCHEMA)))),
        ("reads_event", route.events().map(read_back)),
        ("reads_output", Some(read_back(output))),
        ("body_limit", some(options.body_limit.as_ref().map(|limit| quote!(const { #limit })))),
        ("timeout", some(options.timeout.as_ref().map(|timeout| quote!(const { #timeout })))),
        ("cancellable", flag(options.is_cancellable())),
        ("read_only", flag(options.is_read_only())),
        ("idempotent", flag(options.idempotent == Some(true))),
        ("deprecated", some(attrs::named(&function.attrs, "deprecated").next().map(note))),
        ("rest", some(rest)),
        ("tool", some(options.tool().map(|options| tool(options, name)))),
    ];
    let fields = fields.into_iter().filter_map(|(field, value)| {
        let field = Ident::new(field, Span::call_site());
        value.map(|value| quote!(#field: #value,))
    });
    quote! {
        _cs::RouteDef {
            name: #name,
            function: ::core::concat!(::core::module_path!(), #path),
            #(#fields)*
            output: <#output as _cs::Output>::TYPE,
            errors: #codes,
            .._cs::RouteDef::DEFAULT
        }
    }
}

fn read_back(ty: &Type) -> TokenStream {
    quote_spanned!(generated_at(ty)=> { use _cs::Unknown as _; _cs::Probe::<#ty, ()>::READ_BACK })
}

/// Statements for a constant, with the rules that only the compiler can check.
pub fn checks(route: &Route) -> TokenStream {
    let output = &route.output;
    let no_download = |message: &str| quote_spanned!(type_span(output)=> <#output as _cs::Output>::TYPE.refuse_download(#message););
    let as_tool = route.options.tool().map(|tool| {
        let fix =
            "`mcp` needs its cargo feature: add `features = [\"mcp\"]` to callspec in Cargo.toml";
        let without_feature = syn::Error::new_spanned(&tool.keyword, fix).into_compile_error();
        let no_download =
            no_download("a tool gives only JSON, so a download cannot be one: set `mcp = false`");
        quote!(_cs::unless_mcp! { #without_feature } #no_download)
    });
    let as_stream = route.events().map(|_| {
        no_download("a stream ends with JSON, so it cannot be a download: remove `Events`")
    });
    quote!(#as_tool #as_stream)
}

fn tool(tool: &Tool, route: &str) -> TokenStream {
    let name = tool.name.as_ref().map_or_else(|| route.to_owned(), LitStr::value);
    let [read_only, destructive, idempotent] = [tool.read_only, tool.destructive, tool.idempotent]
        .map(|hint| some(hint).unwrap_or_else(|| quote!(_cs::None)));
    quote!(_cs::Tool { name: #name, read_only: #read_only, destructive: #destructive, idempotent: #idempotent })
}

/// The note of a `#[deprecated]`, or an empty text. The compiler reports one that is malformed.
fn note(attr: &Attribute) -> TokenStream {
    let mut note = "".into_token_stream();
    if let Meta::NameValue(pair) = &attr.meta {
        note = pair.value.to_token_stream();
    }
    _ = attr.parse_nested_meta(|meta| {
        let text: LitStr = meta.value()?.parse()?;
        if meta.path.is_ident("note") {
            note = text.into_token_stream();
        }
        Ok(())
    });
    note
}

fn list(items: impl IntoIterator<Item = impl ToTokens>) -> Option<TokenStream> {
    let items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| quote!(&[#(#items),*]))
}

fn some(value: Option<impl ToTokens>) -> Option<TokenStream> {
    value.map(|value| quote!(_cs::Some(#value)))
}

fn flag(is_set: bool) -> Option<TokenStream> {
    is_set.then(|| quote!(true))
}
