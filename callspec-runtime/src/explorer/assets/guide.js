// The section that opens the page: how to get a client, and how to connect an agent.

/** A nested API has a part of the page's own URL in its commands, and that must stay one word. */
function quoted(word) {
  return /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function agentSettings(url, headers) {
  const name = document.title.toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "api";
  const server = { type: "http", url, ...(Object.keys(headers).length > 0 && { headers }) };
  return JSON.stringify({ mcpServers: { [name]: server } }, null, 2);
}

function fill(figure, text) {
  const code = Object.assign(document.createElement("pre"), { textContent: text });
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.ariaLabel = `Copy: ${figure.textContent}`;
  button.addEventListener("click", async () => {
    // A page on plain HTTP has no clipboard, and leaves the reader a selection to copy.
    getSelection().selectAllChildren(code);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  figure.append(button, code);
}

function build(contract, api, mcp) {
  const guide = document.getElementById("guide").content.firstElementChild.cloneNode(true);
  const snippets = {};
  for (const language of ["ts", "py", "rs"]) {
    snippets[language] = `callspec ${quoted(contract)} --output api.${language}`;
  }
  if (mcp) {
    snippets.mcp = `${api}/${mcp.path}`;
    snippets.settings = agentSettings(snippets.mcp, mcp.headers);
  } else {
    guide.querySelector("[data-agents]").remove();
  }
  for (const figure of guide.querySelectorAll("[data-snippet]")) {
    fill(figure, snippets[figure.dataset.snippet]);
  }
  return guide;
}

/** Scalar takes Vue components. This one renders nothing, and puts the guide in its place. */
export function guidePlugin(contract, api, mcp) {
  const component = {
    props: ["options"],
    render: () => null,
    mounted() {
      this.$el.after(build(contract, api, mcp));
    },
  };
  const view = { component, sidebar: { show: true, label: "Use this API" } };
  return () => ({ name: "guide", extensions: [], views: { "content.start": [view] } });
}
