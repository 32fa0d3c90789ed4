//! A shop in a process of its own, and the ways to talk to it.

use std::io::Write;
use std::process::{Command, Stdio};

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use support::http::Answer;
use support::process::Server;
use tempfile::TempDir;

pub const PASSWORD: &str = "correct horse battery";

pub struct Shop {
    pub server: Server,
    pub folder: TempDir,
    http: reqwest::Client,
}

fn command(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shop"));
    command.arg("--db").arg(folder.path().join("shop.db"));
    command
}

pub fn database(folder: &TempDir) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.path().join("shop.db")).unwrap()
}

/// Whether an admin command succeeded, and all that it wrote.
pub fn admin(folder: &TempDir, arguments: &[&str]) -> (bool, String) {
    let mut command = command(folder);
    command.arg("admin").args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    _ = write!(child.stdin.take().unwrap(), "{PASSWORD}\r\n");
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub async fn answer(request: RequestBuilder) -> Answer {
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let text = String::from_utf8(response.bytes().await.unwrap().into()).unwrap();
    Answer { status, headers, text }
}

/// The input of `placeOrder`, from products and their quantities.
pub fn basket(items: &[(u32, u32)]) -> Value {
    let item = |(product, quantity): &_| json!({ "productId": product, "quantity": quantity });
    json!({ "items": Vec::from_iter(items.iter().map(item)) })
}

impl Shop {
    pub fn start() -> Self {
        Self::start_in(tempfile::tempdir().unwrap())
    }

    pub fn start_in(folder: TempDir) -> Self {
        let server =
            Server::start(command(&folder).args(["--port", "0", "--webhook-secret", "key"]));
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { server, folder, http }
    }

    /// Kills the process, and starts another on the same database.
    pub fn crash(self) -> Self {
        drop(self.server);
        Self::start_in(self.folder)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.server.address))
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str, body: &Value) -> RequestBuilder {
        let request = self.request(Method::POST, path);
        request.header("content-type", "application/json").body(body.to_string())
    }

    pub async fn call(&self, route: &str, token: &str, input: Value) -> Answer {
        answer(self.post(&format!("/v1/{route}"), &input).bearer_auth(token)).await
    }

    /// The output of a route, called as an MCP tool.
    pub async fn tool(&self, name: &str, token: &str, arguments: Value) -> Value {
        let params = json!({ "name": name, "arguments": arguments });
        let message =
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        self.call("mcp", token, message).await.json()["result"]["structuredContent"].take()
    }

    pub async fn sign_up(&self, email: &str) -> Answer {
        self.call("signUp", "", json!({ "email": email, "password": PASSWORD })).await
    }

    pub async fn token(&self, email: &str) -> String {
        self.sign_up(email).await.json()["token"].as_str().unwrap().to_owned()
    }

    pub async fn stock(&self, id: u32) -> Value {
        self.call("getProduct", "", json!({ "id": id })).await.json()["stock"].take()
    }

    pub async fn watch_stock(&self) -> Watcher {
        Watcher(self.get("/v1/stock").send().await.unwrap(), String::new())
    }

    pub fn sql(&self, sql: &str) {
        database(&self.folder).execute_batch(sql).unwrap();
    }

    pub fn admin(&self, arguments: &[&str]) -> (bool, String) {
        admin(&self.folder, arguments)
    }
}

/// A stream of events, and what has come of it but is not yet read.
pub struct Watcher(Response, String);

impl Watcher {
    /// The data of the next event.
    pub async fn next(&mut self) -> Value {
        while !self.1.contains("\n\n") {
            let chunk = self.0.chunk().await.unwrap().expect("the stream goes on");
            self.1 += str::from_utf8(&chunk).unwrap();
            self.1 = self.1.replace(":\n\n", "");
        }
        let event = String::from_iter(self.1.drain(..self.1.find("\n\n").unwrap() + 2));
        serde_json::from_str(event.split_once("data: ").unwrap().1).unwrap()
    }
}
