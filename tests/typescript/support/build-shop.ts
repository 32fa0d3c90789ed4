// Writes the shop's client, and the bundle of its page.

import { writeFileSync } from "node:fs";
import { BUNDLE, bundlePage, generateClient } from "./shop.js";

generateClient();
writeFileSync(BUNDLE, bundlePage());
