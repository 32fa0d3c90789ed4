//! How the data of an error is written and described: by derives on a copy called `__Data`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Attribute, parse_quote};

use super::copy::{self, has_option};
use super::model::{Case, Code, Data, Error};
use crate::names::{local, type_span};

/// With one of these, the type of a field is not what both serde and schemars ask about.
const INDIRECT: [&str; 6] =
    ["skip", "skip_serializing", "with", "serialize_with", "schema_with", "into"];

/// The runtime's `failure/data.rs` explains `CHECKED` and the bounds.
pub fn has_data(error: &Error) -> Option<TokenStream> {
    if !error.has_data() {
        return None;
    }
    let (name, mut copy) =
        (&error.item.ident, copy::of(error, "__Data", &["serde", "schemars", "doc"]));
    // It changes nothing that is written, and schemars would want the copy to be `Default`.
    copy::take_options(&mut copy.attrs, &["default"]);
    let (checks, bounds) = checks_and_bounds(error);
    copy.generics.where_clause = Some(parse_quote!(where #bounds));
    let remote = name.to_string();
    // serde writes a set's whole envelope. For its schemas, the default tagging is easier to take apart.
    let tagging = error
        .is_set()
        .then(|| quote!(#[serde(tag = "error", content = "data")] #[schemars(!tag, !content)]));
    let [serializer, generator, code, optional] =
        ["serializer", "generator", "code", "optional"].map(local);
    Some(quote! {
        #[derive(_cs::serde::Serialize, _cs::schemars::JsonSchema)]
        #[serde(crate = "_cs::serde", remote = #remote)]
        #[schemars(crate = "_cs::schemars", inline)]
        #tagging
        #copy

        const __CHECKED: _cs::bool = { #checks true };

        impl _cs::HasData<true> for #name where #bounds {
            fn serialize<__S: _cs::serde::Serializer>(&self, #serializer: __S) -> _cs::Result<__S::Ok, __S::Error> {
                __Data::serialize(self, #serializer)
            }
            fn schema(#generator: &mut _cs::schemars::SchemaGenerator, #code: _cs::Option<&_cs::str>, #optional: _cs::bool) -> _cs::schemars::Schema {
                _cs::data_schema::<__Data>(#generator, #code, #optional)
            }
        }
    })
}

fn checks_and_bounds(error: &Error) -> (TokenStream, TokenStream) {
    let is_direct = |attrs: &[Attribute]| {
        !has_option(attrs, "serde", &INDIRECT) && !has_option(attrs, "schemars", &INDIRECT)
    };
    let (mut checks, mut bounds) = (TokenStream::new(), TokenStream::new());
    let cases = error.cases.iter().filter(|case| case.has_data() && is_direct(&case.attrs));
    for field in cases.flat_map(|case| &case.fields).filter(|field| is_direct(&field.attrs)) {
        let ty = copy::without_self(&field.ty, error);
        checks.extend(quote_spanned!(type_span(&field.ty)=> _cs::check_data::<#ty>();));
        bounds.extend(quote!(for<'__any> #ty: _cs::ErrorData,));
    }
    (checks, bounds)
}

/// The runtime's `Data` for one code.
pub fn data(name: &Ident, case: &Case, code: &Code) -> TokenStream {
    let (generator, text) = (local("generator"), &code.text);
    let tag = if case.variant.is_some() { quote!(_cs::Some(#text)) } else { quote!(_cs::None) };
    let schema = |optional: bool| quote!(|#generator| <#name as _cs::HasData<__CHECKED>>::schema(#generator, #tag, #optional));
    let (kind, schema) = match code.data {
        Data::None => return quote!(_cs::Data::None),
        Data::Required => (quote!(Required), schema(false)),
        Data::Optional => (quote!(Optional), schema(true)),
    };
    quote!(_cs::Data::#kind(#schema))
}
