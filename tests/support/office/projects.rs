//! REST paths, and a wrapper.

use axum::extract::State;
use callspec::{Around, Call, Failure, Headers, Reply, define_errors, err, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Office, User};

define_errors! {
    /// Another project has that name.
    #[error(status = 409)]
    pub struct NameTaken { pub by: u32 }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Project {
    pub id: u32,
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NewProject {
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProjectId {
    pub id: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// A part of the name.
    pub text: Option<String>,
    /// Only these projects.
    #[serde(default)]
    pub ids: Vec<u32>,
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Once {
    /// A call that repeats a key gets the first call's reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
}

#[derive(Debug)]
pub struct Replay;

impl Around<Office> for Replay {
    type Rejection = Failure;

    async fn around(call: Call<'_>, office: &Office) -> Result<Reply, Failure> {
        let key = call.request().headers.get("idempotency-key").and_then(|key| key.to_str().ok());
        let Some((user, key)) = call.caller::<User>().zip(key) else { return Ok(call.run().await) };
        let key = (user.name.clone(), key.to_owned());
        if let Some(kept) = office.records().replies.get(&key) {
            return Ok(kept.clone());
        }
        let reply = call.run().await;
        office.records().replies.insert(key, reply.clone());
        Ok(reply)
    }
}

#[group(auth = User, tags("projects"), mcp)]
pub mod routes {
    use super::*;

    /// Create a project
    #[route(post = "/projects", status = 201, errors(NameTaken), guards(Headers<Once>), around(Replay))]
    pub async fn create_project(
        input: NewProject,
        State(office): State<Office>,
    ) -> Result<Project, _> {
        let mut records = office.records();
        if let Some(other) = records.projects.values().find(|other| other.name == input.name) {
            fail!(NameTaken { by: other.id });
        }
        records.last_id += 1;
        let project = Project { id: records.last_id, name: input.name };
        records.projects.insert(project.id, project.clone());
        Ok(project)
    }

    /// Find projects
    #[route(get = "/projects")]
    pub async fn list_projects(
        input: Search,
        State(office): State<Office>,
    ) -> Result<Vec<Project>, _> {
        let is_wanted = |project: &&Project| {
            project.name.contains(input.text.as_deref().unwrap_or_default())
                && (input.ids.is_empty() || input.ids.contains(&project.id))
        };
        let limit = input.limit.unwrap_or(100).into();
        Ok(office.records().projects.values().filter(is_wanted).take(limit).cloned().collect())
    }

    /// Fetch a project
    #[route(get = "/projects/{id}")]
    pub async fn get_project(input: ProjectId, State(office): State<Office>) -> Result<Project, _> {
        Ok(office.records().projects.get(&input.id).cloned().ok_or_else(err::not_found)?)
    }

    /// Rename a project
    #[route(patch = "/projects/{id}", idempotent)]
    pub async fn rename_project(
        input: Project,
        State(office): State<Office>,
    ) -> Result<Project, _> {
        *office.records().projects.get_mut(&input.id).ok_or_else(err::not_found)? = input.clone();
        Ok(input)
    }

    /// Delete a project
    #[route(delete = "/projects/{id}", status = 204, mcp = false)]
    pub async fn delete_project(input: ProjectId, State(office): State<Office>) -> Result<(), _> {
        office.records().projects.remove(&input.id).ok_or_else(err::not_found)?;
        Ok(())
    }
}
