//! A record of who changed what, over HTTP and MCP alike.

use callspec::{Around, Call, Failure, Reply};

use super::App;
use crate::model::{AuditEntry, User};

/// Records a call with its input, so it is not for routes that take a password.
#[derive(Debug)]
pub struct Audit;

impl Around<App> for Audit {
    type Rejection = Failure;

    async fn around(call: Call<'_>, app: &App) -> Result<Reply, Failure> {
        let user_id = call.caller::<User>().map(|user| user.id);
        let (surface, action, input) = (call.surface(), call.route(), call.input_json());
        let reply = call.run().await;
        let entry = AuditEntry {
            user_id,
            surface: surface.as_str().into(),
            action: action.into(),
            input: input.into(),
            outcome: reply.code().unwrap_or("OK").into(),
        };
        // The call has had its effect. Failing now would tell a customer that an order was not placed.
        if let Err(error) = app.shop.audit(entry.clone()).await {
            tracing::error!(?entry, ?error, "an audit entry was not stored");
        }
        Ok(reply)
    }
}
