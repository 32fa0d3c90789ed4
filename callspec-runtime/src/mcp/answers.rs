//! The results that are the same for every caller, and so are written once.

use serde_json::json;

use super::describe::Listing;
use super::revision::{Era, WITH_HANDSHAKE, supported};
use crate::document::Info;

/// Only the host knows who may see a result, and when the next deployment changes it.
const NO_CACHING: &str = r#""ttlMs":0,"cacheScope":"private""#;

/// Pieces of JSON, from which each result is put together.
pub(super) struct Answers {
    /// What `initialize` and `server/discover` both say.
    about: String,
    server_info: String,
    tools: String,
    /// The first members of every result in [`Era::PerRequest`], with a comma after them.
    preamble: String,
}

impl Answers {
    pub(super) fn new(info: &Info, instructions: Option<&str>, tools: &[Listing]) -> Self {
        let mut about = r#""capabilities":{"tools":{}}"#.to_owned();
        if let Some(instructions) = instructions.or(info.description.as_deref()) {
            about += &format!(r#","instructions":{}"#, json!(instructions));
        }
        let server_info = json!({ "name": info.title, "version": info.version });
        let meta = json!({ "io.modelcontextprotocol/serverInfo": server_info });
        Self {
            about,
            server_info: server_info.to_string(),
            tools: serde_json::to_string(tools).expect("a listing holds only JSON values"),
            preamble: format!(r#""resultType":"complete","_meta":{meta},"#),
        }
    }

    /// In the revision that the client asks for, or else in the newest that has a handshake.
    pub(super) fn initialize(&self, wanted: &str) -> String {
        let [.., newest] = WITH_HANDSHAKE;
        let version = if WITH_HANDSHAKE.contains(&wanted) { wanted } else { newest };
        let Self { about, server_info, .. } = self;
        format!(r#"{{"protocolVersion":"{version}","serverInfo":{server_info},{about}}}"#)
    }

    pub(super) fn discover(&self) -> String {
        let (Self { preamble, about, .. }, versions) = (self, supported());
        format!(r#"{{{preamble}{NO_CACHING},"supportedVersions":{versions},{about}}}"#)
    }

    pub(super) fn tools(&self, era: Era) -> String {
        let Self { preamble, tools, .. } = self;
        match era {
            Era::Handshake => format!(r#"{{"tools":{tools}}}"#),
            Era::PerRequest => format!(r#"{{{preamble}{NO_CACHING},"tools":{tools}}}"#),
        }
    }

    pub(super) fn preamble(&self, era: Era) -> &str {
        match era {
            Era::Handshake => "",
            Era::PerRequest => &self.preamble,
        }
    }
}
