//! The results that are the same for every caller, and so are written once.

use rmcp::model::{
    CacheScope, DiscoverResult, Implementation, InitializeResult, ListToolsResult,
    ServerCapabilities, Tool, ToolsCapability,
};
use serde::Serialize;

use super::revision::{self, Era};
use crate::document::Info;

pub(super) struct Answers {
    /// For each revision with a handshake, oldest first.
    initialize: Vec<(&'static str, String)>,
    pub(super) discover: String,
    tools_after_handshake: String,
    tools_per_request: String,
    /// The first members of every result in [`Era::PerRequest`], with a comma after them.
    preamble: String,
}

impl Answers {
    pub(super) fn new(info: &Info, instructions: Option<&str>, tools: Vec<Tool>) -> Self {
        let mut capabilities = ServerCapabilities::default();
        capabilities.tools = Some(ToolsCapability::default());
        let mut server = InitializeResult::new(capabilities)
            .with_server_info(Implementation::new(&info.title, &info.version));
        server.instructions = instructions.or(info.description.as_deref()).map(str::to_owned);

        let versions = revision::supported();
        let initialize = (versions.iter().filter(|version| version.has_initialize()))
            .map(|version| {
                (version.as_str(), json(&server.clone().with_protocol_version(version.clone())))
            })
            .collect();
        let discover = DiscoverResult::from_server_info(versions.to_vec(), server);

        // Only the host knows who may see the list, and when the next deployment changes it.
        let list = ListToolsResult {
            meta: discover.meta.clone(),
            ..ListToolsResult::with_all_items(tools).with_ttl_ms(0)
        }
        .with_cache_scope(CacheScope::Private);
        Self {
            initialize,
            discover: json(&discover),
            tools_after_handshake: format!(r#"{{"tools":{}}}"#, json(&list.tools)),
            tools_per_request: json(&list),
            preamble: format!(r#""resultType":"complete","_meta":{},"#, json(&discover.meta)),
        }
    }

    /// In the revision that the client asks for, or else in the newest that has a handshake.
    pub(super) fn initialize(&self, wanted: &str) -> &str {
        let known = self.initialize.iter().find(|(version, _)| *version == wanted);
        &known.or(self.initialize.last()).expect("some revisions have a handshake").1
    }

    pub(super) fn tools(&self, era: Era) -> &str {
        match era {
            Era::Handshake => &self.tools_after_handshake,
            Era::PerRequest => &self.tools_per_request,
        }
    }

    pub(super) fn preamble(&self, era: Era) -> &str {
        match era {
            Era::Handshake => "",
            Era::PerRequest => &self.preamble,
        }
    }
}

fn json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("a result holds only JSON values")
}
