import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error", "no-eval": "error" } },
  {
    files: ["web/site/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
        (property) => ({ property, message: "Names from a pack or an address must stay text." }))],
    },
  },
  { files: ["web/*.js"], languageOptions: { globals: globals.node } },
  // A test sends some of its functions to run in the page.
  { files: ["tests/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
