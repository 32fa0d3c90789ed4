// Starts Scalar on the API's OpenAPI document, as it is adapted for reading.

import { guidePlugin } from "./guide.js";
import { present } from "./present.js";
import { tidy } from "./tidy.js";

const root = document.getElementById("explorer");
const documents = new URL(root.dataset.documents, location.href);

async function load(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answers ${response.status}`);
  return response.json();
}

/** The URL before the base path. Only the browser knows of a prefix that a proxy takes off. */
function findServer(openapi, base) {
  if (root.dataset.server) return root.dataset.server;
  const tail = `${base}/`;
  if (documents.href.endsWith(tail)) return documents.href.slice(0, -tail.length);
  return new URL(openapi.servers[0].url, documents).href.replace(/\/$/, "");
}

/** Scalar's text in the place of a file that the reader has not chosen. */
const NO_FILE = ["@filename", '["@filename"]'];

/**
 * Leaves out what the reader has not filled in. Scalar would send an empty credential, which is a bad
 * one even where none is needed, and would upload its own placeholder.
 */
async function send(request, schemes) {
  const keys = schemes.filter((scheme) => scheme.in === "header").map((scheme) => scheme.name);
  for (const name of ["authorization", ...keys]) {
    if (["", "Bearer"].includes(request.headers.get(name))) request.headers.delete(name);
  }
  if (!request.headers.get("content-type")?.startsWith("multipart/")) return fetch(request);

  const body = new FormData();
  for (const [name, part] of await request.formData()) {
    if (!NO_FILE.includes(part)) body.append(name, part);
  }
  // The new body brings a boundary of its own.
  request.headers.delete("content-type");
  return fetch(request, { body });
}

async function start() {
  const [openapi, facts] = await Promise.all([
    load(new URL("openapi.json", documents)),
    load(new URL("facts.json", import.meta.url)),
  ]);
  const server = findServer(openapi, facts.base);
  openapi.servers = [{ url: server }];
  openapi.info.title = document.title;
  tidy(openapi);
  present(openapi, facts);

  // An exported page has its own copy of the contract, which the API may not serve.
  const contract = root.dataset.server ? `${documents}callspec.json` : documents.href.slice(0, -1);
  const schemes = openapi.components.securitySchemes ?? {};
  // A page cannot set a cookie on a request, so a reader can type only the other credentials.
  const typed = Object.keys(schemes).find((key) => schemes[key].in !== "cookie");
  Scalar.createApiReference(root, {
    content: openapi,
    plugins: [guidePlugin(contract, server + facts.base, facts.mcp)],
    authentication: { preferredSecurityScheme: typed },
    customFetch: (input, init) => send(new Request(input, init), Object.values(schemes)),
    // The guide links to the document as the server wrote it.
    documentDownloadType: "none",
    showOperationId: true,
    persistAuth: false,
    // Each of these would reach Scalar's servers.
    agent: { disabled: true },
    hideClientButton: true,
    mcp: { disabled: true },
    showDeveloperTools: "never",
    telemetry: false,
    withDefaultFonts: false,
  });
}

try {
  await start();
} catch (error) {
  root.textContent = `Cannot show the API: ${error.message}`;
}
