// Adapts each operation for a reader: its marks, its own errors, and a request that is valid.

const link = (key) => ({ $ref: `#/components/schemas/${key}` });

function follow(openapi, part) {
  if (!part.$ref) return part;
  const [, , kind, key] = part.$ref.split("/");
  return openapi.components[kind][key];
}

/** Statuses are in their order, so that of the success is the first. */
const successOf = (operation) => Object.values(operation.responses)[0].content ?? {};

function mark(operation, tools) {
  const success = successOf(operation);
  const marks = {
    "MCP tool": tools.includes(operation.operationId),
    Stream: "text/event-stream" in success,
    Download: "application/octet-stream" in success,
    Upload: "multipart/form-data" in (operation.requestBody?.content ?? {}),
    "Read-only": operation["x-read-only"],
    Idempotent: operation["x-idempotent"] && !operation["x-read-only"],
  };
  const names = Object.keys(marks).filter((name) => marks[name]);
  operation["x-badges"] = names.map((name) => ({ name, position: "before" }));
}

/** Scalar does not look into `contentSchema`, so an event's data is shown as the JSON that it is. */
function showEvents(operation, openapi) {
  const schema = successOf(operation)["text/event-stream"]?.schema;
  if (!schema) return;
  schema.oneOf = schema.oneOf.filter((member) => member.$ref);
  for (const event of schema.oneOf.map((member) => follow(openapi, member))) {
    event.title = event.properties.event.const;
    event.properties.data = event.properties.data.contentSchema ?? event.properties.data;
  }
}

const codeOf = (envelope) => envelope.properties.error.const;

/** A route keeps a response only for its own errors, and has one more for all the builtins. */
function showOwnErrors(operation, openapi, builtins) {
  for (const [status, shared] of Object.entries(operation.responses)) {
    if (status < 400) continue;
    const response = follow(openapi, shared);
    const { schema } = response.content["application/json"];
    const isOwn = (member) => !Object.hasOwn(builtins, codeOf(follow(openapi, member)));
    const own = (schema.oneOf ?? [schema]).filter(isOwn);
    if (own.length === 0) {
      delete operation.responses[status];
      continue;
    }
    const lines = own.map((member) => {
      const envelope = follow(openapi, member);
      envelope.title = codeOf(envelope);
      return [`**\`${envelope.title}\`**`, envelope.description].filter(Boolean).join(" ");
    });
    operation.responses[status] = {
      ...response,
      description: lines.join("\n\n"),
      content: { "application/json": { schema: own.length === 1 ? own[0] : { oneOf: own } } },
    };
  }
  operation.responses.default = { $ref: "#/components/responses/Builtin" };
}

/** Lists the builtins once, in the introduction, and as the response that every route refers to. */
function describeBuiltins(openapi, builtins) {
  const inOrder = Object.entries(builtins).sort(([, a], [, b]) => a.status - b.status);
  const envelopes = Object.entries(openapi.components.schemas);
  const oneOf = inOrder.flatMap(([code]) => {
    const found = envelopes.find(([, schema]) => schema.properties?.error?.const === code);
    if (found) found[1].title = code;
    return found ? [link(found[0])] : [];
  });
  openapi.components.responses = {
    Builtin: {
      description: "A builtin error, as any route may give.",
      content: { "application/json": { schema: { oneOf } } },
    },
  };
  const lines = inOrder.map(([code, it]) => `- ${it.status} \`${code}\`: ${it.description}`);
  const heading = "## Builtin errors\n\nBeside its own errors, any route may give one of these.";
  openapi.info.description = [openapi.info.description ?? "", heading, lines.join("\n")].join("\n\n");
}

/** An optional parameter gets no value, since Scalar would then send it. */
function prefill(operation, { input, headers }) {
  for (const parameter of operation.parameters ?? []) {
    const values = parameter.in === "header" ? headers : input;
    if (parameter.required) parameter.example = values?.[parameter.name];
    if (parameter.in === "path") delete input[parameter.name];
  }
  const content = operation.requestBody?.content ?? {};
  if (content["application/json"]) content["application/json"].example = input;
  const form = content["multipart/form-data"]?.schema;
  if (form?.properties.input) {
    form.properties.input = { ...form.properties.input, example: input };
    // Scalar would show the fields of an optional part as if it sent them.
    form.required = [...new Set(["input", ...form.required])];
  }
}

export function present(openapi, { builtins, examples, mcp }) {
  for (const operation of Object.values(openapi.paths).flatMap(Object.values)) {
    mark(operation, mcp?.tools ?? []);
    showEvents(operation, openapi);
    showOwnErrors(operation, openapi, builtins);
    const { operationId } = operation;
    if (Object.hasOwn(examples, operationId)) prefill(operation, examples[operationId]);
  }
  describeBuiltins(openapi, builtins);
  for (const scheme of Object.values(openapi.components.securitySchemes ?? {})) {
    if (scheme.in === "cookie") scheme.description = "Your browser sends it once you have signed in.";
  }
}
