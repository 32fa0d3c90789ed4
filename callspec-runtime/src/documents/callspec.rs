//! Writing `callspec.json`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::api::ApiError;
use crate::api::{Api, ApiRoute};
use crate::document::{
    Auth, Document, ErrorEntry, Mcp, RouteEntry, RouteKind, VERSION, builtin_errors,
};
use crate::failure::Data;
use crate::route::{Access, dedent, split_doc};
use crate::schema::{Names, tree};

pub(super) fn document(api: &Api, names: &Names, prefix: &str) -> Document {
    let builtins = builtin_errors();
    let entry = |route: &ApiRoute| {
        let def = route.def;
        let (summary, description) = split_doc(def.doc);
        let mut errors = builtins.clone();
        errors.extend(route.errors.iter().map(|error| error_entry(error, names)));
        RouteEntry {
            name: def.name.to_owned(),
            path: format!("{prefix}{}/{}", api.base, def.name),
            method: "POST".to_owned(),
            summary,
            description,
            tags: def.tags.iter().map(|tag| (*tag).to_owned()).collect(),
            auth: if def.access == Access::Required { Auth::Bearer } else { Auth::None },
            scope: def.scope,
            input: route.input.inline(names),
            output: route.output.inline(names),
            errors,
            mcp: Mcp { enabled: def.tool.is_some() },
            kind: RouteKind::Json,
            schemes: Vec::new(),
            headers: None,
            files: BTreeMap::new(),
            events: None,
            rest: None,
            read_only: false,
            idempotent: false,
            deprecated: false,
            deprecation_note: None,
        }
    };
    Document {
        callspec: VERSION.to_owned(),
        info: api.info.clone(),
        defs: BTreeMap::new(),
        skipped: BTreeMap::new(),
        exports: (api.exports.iter())
            .map(|(name, schema)| {
                let name = tree::reference(&schema.root)
                    .map_or(name.as_str(), |key| names.title(schema, key));
                (name.to_owned(), schema.inline(names))
            })
            .collect(),
        routes: api.routes.iter().map(|route| (route.def.name.to_owned(), entry(route))).collect(),
    }
}

fn error_entry(error: &ApiError, names: &Names) -> (String, ErrorEntry) {
    let data: Option<Value> = error.data.as_ref().map(|data| data.inline(names));
    let entry = ErrorEntry {
        status: error.def.status,
        data_required: data.is_some().then_some(matches!(error.def.data, Data::Required(_))),
        data,
        description: error.description(),
    };
    (error.def.code.to_owned(), entry)
}

impl ApiError {
    pub(crate) fn description(&self) -> Option<String> {
        Some(dedent(self.def.doc)).filter(|description| !description.is_empty())
    }
}
