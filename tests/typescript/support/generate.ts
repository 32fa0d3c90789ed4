// Writes the clients that the tests import into `generated/`. To add one, add its document here.

import { join } from "node:path";
import { startGallery } from "./server.js";
import { HERE, ROOT, generate } from "./tool.js";

const FIXTURES = join(ROOT, "callspec-cli/tests/fixtures");
const output = (name: string): string => join(HERE, "generated", `${name}.ts`);

generate(join(ROOT, "tests/vectors/signup.callspec.json"), output("signup"));
generate(join(FIXTURES, "kinds.callspec.json"), output("kinds"));
generate(join(FIXTURES, "awkward.callspec.json"), output("awkward"));
generate(join(FIXTURES, "peer.callspec.json"), output("peer"), "--class-name", "NotesClient");

const gallery = await startGallery();
try {
  generate(gallery.baseUrl, output("gallery"));
} finally {
  gallery.stop();
}
