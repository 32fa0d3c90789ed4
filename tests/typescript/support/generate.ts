// Writes the clients that the tests import into `generated/`. To add one, add its document here.

import { join } from "node:path";
import { startGallery } from "./server.js";
import { HERE, ROOT, generate } from "./tool.js";

const FIXTURES = join(ROOT, "callspec-cli/tests/fixtures");
const output = (name: string): string => join(HERE, "generated", `${name}.ts`);
const queries = (name: string): string[] => ["--tanstack-query", output(`${name}-queries`)];

generate(join(ROOT, "tests/vectors/signup.callspec.json"), output("signup"));
generate(join(ROOT, "tests/vectors/chat.callspec.json"), output("chat"));
generate(join(ROOT, "tests/vectors/notes.callspec.json"), output("notes"));
generate(join(FIXTURES, "kinds.callspec.json"), output("kinds"));
generate(join(FIXTURES, "awkward.callspec.json"), output("awkward"), ...queries("awkward"));
generate(join(FIXTURES, "peer.callspec.json"), output("peer"), "--class-name", "NotesClient");

const gallery = await startGallery();
try {
  generate(gallery.baseUrl, output("gallery"));
  generate(`${gallery.origin}/fields`, output("fields"));
  generate(`${gallery.origin}/office`, output("office"), ...queries("office"));
} finally {
  gallery.stop();
}
