//! Streams.

use std::time::Duration;

use callspec::{Events, Internalize, define_errors, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::User;

define_errors! {
    /// The credit ran out.
    #[error(status = 402)]
    pub struct NoCredit { pub spent: u8 }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Count {
    pub to: u8,
    /// How many events may be sent before `NO_CREDIT`.
    pub credit: Option<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pace {
    /// The pause after each event.
    pub milliseconds: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub sent: u8,
}

#[group(auth = User, tags("streams"))]
pub mod routes {
    use super::*;

    /// Count from 1
    ///
    /// Each event has its number as its id, so a caller can resume.
    #[route(errors(NoCredit), mcp)]
    pub async fn count(input: Count, events: Events<Step>) -> Result<Usage, _> {
        let seen = events.last_id().and_then(|id| id.parse().ok()).unwrap_or(0);
        let mut sent = 0;
        for number in (1..=input.to.into()).skip(seen) {
            if input.credit == Some(sent) {
                fail!(NoCredit { spent: sent });
            }
            events.send_with_id(number, Step { number }).await?;
            sent += 1;
        }
        Ok(Usage { sent })
    }

    /// Count for ever
    #[route(get = "/ticks", tags("unruly"))]
    pub async fn ticks(input: Pace, events: Events<Step>) -> Result<(), _> {
        for number in 1.. {
            events.send(Step { number }).await?;
            sleep(Duration::from_millis(input.milliseconds.into())).await;
        }
        Ok(())
    }

    /// Send one event, and fail with an internal error
    #[route(tags("unruly"))]
    pub async fn stumble(events: Events<Step>) -> Result<(), _> {
        events.send(Step { number: 1 }).await?;
        Err("the model is down").internal()?
    }
}
