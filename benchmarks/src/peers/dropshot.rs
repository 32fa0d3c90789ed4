//! dropshot with its default settings, garde, and a log that is thrown away.

use anyhow::anyhow;
use dropshot::{
    ApiDescription, ConfigDropshot, HttpError, HttpResponseOk, RequestContext, ServerBuilder,
    TypedBody, endpoint,
};
use garde::Validate;
use schemars08::r#gen::SchemaGenerator;
use schemars08::schema::Schema;
use serde::{Deserialize, Serialize};

use super::axum::{ApiError, checked_register};
use crate::workloads::{self, Created, NewUser, Rows, User};

/// dropshot is on an older schemars. It uses a schema only for its document, so any will do.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Wire<T>(T);

impl<T> schemars08::JsonSchema for Wire<T> {
    fn schema_name() -> String {
        std::any::type_name::<T>().to_owned()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::Bool(true)
    }
}

impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> Self {
        Self::for_client_error_with_status(None, error.status().try_into().unwrap())
    }
}

fn user(context: &RequestContext<()>) -> Result<User, ApiError> {
    let header = context.request.headers().get("authorization").map(|header| header.as_bytes());
    workloads::user_of_header(header).ok_or(ApiError::Unauthorized)
}

#[endpoint(method = POST, path = "/v1/register")]
async fn register(
    context: RequestContext<()>,
    body: TypedBody<Wire<NewUser>>,
) -> Result<HttpResponseOk<Wire<Created>>, HttpError> {
    Ok(HttpResponseOk(Wire(checked_register(user(&context)?, body.into_inner().0)?)))
}

#[endpoint(method = POST, path = "/v1/rows")]
async fn rows(
    context: RequestContext<()>,
    body: TypedBody<Wire<Rows>>,
) -> Result<HttpResponseOk<Wire<Rows>>, HttpError> {
    let (_, input) = (user(&context)?, body.into_inner());
    input.0.validate().map_err(ApiError::from)?;
    Ok(HttpResponseOk(input))
}

/// It binds its own port, and tells `listening` which.
pub async fn serve(listening: impl FnOnce(std::net::SocketAddr)) -> anyhow::Result<()> {
    let mut api = ApiDescription::new();
    api.register(register)?;
    api.register(rows)?;
    let config =
        ConfigDropshot { default_request_body_max_bytes: 2 << 20, ..ConfigDropshot::default() };
    let server = ServerBuilder::new(api, (), slog::Logger::root(slog::Discard, slog::o!()))
        .config(config)
        .start()?;
    listening(server.local_addr());
    server.await.map_err(|error| anyhow!(error))
}
