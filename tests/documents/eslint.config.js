// Run from the repository's root, so that the explorer's own script is in reach.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/.venv"] },
  js.configs.recommended,
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["callspec-runtime/**"],
    languageOptions: { globals: { ...globals.browser, Scalar: "readonly" } },
  },
];
