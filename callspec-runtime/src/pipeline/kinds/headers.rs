//! Request headers that are part of the contract.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use axum::extract::FromRequestParts;
use http::request::Parts;
use http::{HeaderMap, HeaderName};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::text_form::{ObjectText, TextField};
use crate::api::ApiRoute;
use crate::failure::{Failure, Internal, err};
use crate::input::{Check, Fill};
use crate::pipeline::Readers;
use crate::pipeline::intake::Received;
use crate::route::HeadersType;
use crate::schema::TypeSchema;

/// The request's headers that are named like the fields of `T`, checked against its schema.
///
/// Other headers are ignored. A bad one is a `VALIDATION_ERROR` under its name. A list is read from
/// a header that is repeated, or that has commas.
///
/// ```
/// use callspec::{Headers, route};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// #[serde(rename_all = "kebab-case")]
/// struct Tenant {
///     x_tenant: u32,
/// }
///
/// #[route(auth = none)]
/// async fn tenant(Headers(headers): Headers<Tenant>) -> Result<u32, _> {
///     Ok(headers.x_tenant)
/// }
/// ```
///
/// A guard can extract it too, on a route that has it as a parameter or in `guards(..)`.
#[derive(Clone, Copy, Debug)]
pub struct Headers<T>(pub T);

impl<S: Sync, T: DeserializeOwned + JsonSchema + 'static> FromRequestParts<S> for Headers<T> {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Failure> {
        let mut headers = None;
        read(request, TypeId::of::<T>(), type_name::<T>(), &mut headers)?;
        Ok(Self(headers.expect("the check succeeds only after a value was read")))
    }
}

fn read(request: &Parts, id: TypeId, name: &str, fill: &mut dyn Fill) -> Result<(), Failure> {
    let readers = request.extensions.get::<HeaderReaders>();
    match readers.and_then(|readers| readers.0.iter().find(|reader| reader.id == id)) {
        Some(reader) => reader.read(&request.headers, fill),
        None => Err(Failure::Internal(Internal::unplaced(format!(
            "`Headers<{name}>` is extracted where no contract has it: \
             add it to `guards(..)` of the route or its group"
        )))),
    }
}

/// One for each `Headers<T>` of a route.
#[derive(Clone)]
pub(in crate::pipeline) struct HeaderReaders(Arc<[HeaderReader]>);

impl HeaderReaders {
    /// `None` for a route that has none. The error says what is wrong with a type.
    pub(in crate::pipeline) fn new(
        route: &ApiRoute,
        checks: &mut Readers,
    ) -> Result<Option<Self>, String> {
        let types = route.def.headers.iter().flatten().zip(&route.headers);
        let readers =
            types.map(|(headers, schema)| HeaderReader::new(route, *headers, schema, checks));
        let readers: Arc<[_]> = readers.collect::<Result<_, _>>()?;
        Ok((!readers.is_empty()).then_some(Self(readers)))
    }
}

struct HeaderReader {
    id: TypeId,
    fields: Vec<(HeaderName, TextField)>,
    check: Arc<Check>,
}

impl HeaderReader {
    fn new(
        route: &ApiRoute,
        headers: HeadersType,
        schema: &Arc<TypeSchema>,
        checks: &mut Readers,
    ) -> Result<Self, String> {
        let (types, root) = schema.model()?;
        let mut fields: Vec<(HeaderName, TextField)> = Vec::new();
        for parameter in route.header_parameters(schema) {
            let name = parameter.name.parse().map_err(|_| {
                format!("{:?} cannot be the name of a header: rename the field", parameter.name)
            })?;
            fields.push((name, TextField::new(parameter, &root, &types)?));
        }
        Ok(Self { id: headers.id, fields, check: checks.check(schema)? })
    }

    fn read(&self, headers: &HeaderMap, fill: &mut dyn Fill) -> Result<(), Failure> {
        let (mut object, mut found) = (ObjectText::new(), Received::default());
        for (name, field) in &self.fields {
            let mut texts = Vec::new();
            for line in headers.get_all(name) {
                match str::from_utf8(line.as_bytes()) {
                    Ok(line) if field.is_list() => {
                        let items = line.split(',').map(str::trim_ascii);
                        texts.extend(items.filter(|item| !item.is_empty()));
                    }
                    Ok(line) => texts.push(line.trim_ascii()),
                    Err(_) => found.blame(&field.name, "must be UTF-8 text"),
                }
            }
            field.write(texts.into_iter(), &mut object, &mut found);
        }
        match self.check.read(object.finish().as_bytes(), fill) {
            Ok(()) if found.faults.is_empty() => return Ok(()),
            Ok(()) => {}
            Err(invalid) => {
                for (path, message) in &invalid.errors {
                    found.blame(self.header_at(path), message);
                }
            }
        }
        Err(err::validation(found.faults).into())
    }

    /// The header in which a path such as `x-tags.2` lies.
    fn header_at<'a>(&self, path: &'a str) -> &'a str {
        let is_list = |name| self.fields.iter().any(|(_, it)| it.name == name && it.is_list());
        path.rsplit_once('.').map(|(name, _)| name).filter(|name| is_list(*name)).unwrap_or(path)
    }
}
