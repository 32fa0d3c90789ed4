// Starts Scalar on the OpenAPI document beside this page.

const root = document.getElementById("explorer");
const source = new URL("../openapi.json", import.meta.url);

/** The parts of Markdown in which `<` does not start HTML. */
const LITERALS = [
  /^ *(?<fence>```+|~~~+)[^`\n]*\n[^]*?^ *\k<fence>/, // a fenced block
  /(?<=\n\n)(?: {4}.*\n?)+/, // an indented block
  /(?<!`)(?<ticks>`+)(?!`)(?:(?!\n\n)[^])+?(?<!`)\k<ticks>(?!`)/, // a code span
  /<https?:[^\s<>]+>/, // a link
  /\\./, // an escape
];
const LITERAL_OR_ANGLE = new RegExp([...LITERALS, /</].map((part) => part.source).join("|"), "gm");

/** Scalar would take `Vec<String>` in a doc comment for HTML, and drop half of it. */
function keepAsText(part) {
  if (typeof part.description !== "string") return;
  part.description = part.description.replace(LITERAL_OR_ANGLE, (found) =>
    found === "<" ? "&lt;" : found,
  );
}

/** The least `i32`, `i64` and `f32`, and the greatest of those and of `u32` and `u64`. */
const TYPE_BOUNDS = {
  minimum: [-(2 ** 31), -(2 ** 63), -3.4028235e38],
  maximum: [2 ** 31 - 1, 2 ** 63, 3.4028235e38, 2 ** 32 - 1, 2 ** 64],
};

/** The format shows these already, and Scalar would use the minimum as its example, rounded. */
function hideTypeBounds(part) {
  for (const [keyword, bounds] of Object.entries(TYPE_BOUNDS)) {
    if (part.format && bounds.includes(part[keyword])) delete part[keyword];
  }
}

const HOLD_DATA = ["const", "default", "enum", "examples"];
const HOLD_NAMES = ["mapping", "properties", "schemas"];

/** Walks the document, and mistakes neither an example nor the name of a field for a keyword. */
function prepare(part, holdsNames = false) {
  if (typeof part !== "object" || part === null) return;
  if (holdsNames) return Object.values(part).forEach((named) => prepare(named));
  keepAsText(part);
  hideTypeBounds(part);
  for (const [key, value] of Object.entries(part)) {
    if (!HOLD_DATA.includes(key)) prepare(value, HOLD_NAMES.includes(key));
  }
}

async function load() {
  const response = await fetch(source);
  if (!response.ok) throw new Error(`the status is ${response.status}`);
  const openapi = await response.json();
  openapi.info.title = document.title;
  prepare(openapi);

  // Only the browser knows of a prefix that a proxy takes off.
  const tail = `${root.dataset.base}/openapi.json`;
  if (source.pathname.endsWith(tail)) {
    openapi.servers = [{ url: source.origin + source.pathname.slice(0, -tail.length) }];
  }
  return openapi;
}

/** With an empty field, Scalar sends a bare `Bearer`: a bad token, even where none is needed. */
function customFetch(input, init) {
  const request = new Request(input, init);
  if (request.headers.get("authorization") === "Bearer") request.headers.delete("authorization");
  return fetch(request);
}

try {
  Scalar.createApiReference(root, {
    content: await load(),
    authentication: { preferredSecurityScheme: "bearer" },
    customFetch,
    // The masthead links to the document as it was before `prepare`.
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
} catch (error) {
  root.textContent = `Cannot show ${source}: ${error.message}`;
}
